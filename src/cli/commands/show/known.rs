//! The continuations that a file knows, as `show` lists and draws them.

use crate::board::printable;
use crate::game::{Continuation, Record};
use crate::render::{Mark, Scene};
use crate::{Game, Point};
use serde::Serialize;

/// Without O and X, which are stones in plain text.
const LETTERS: &str = "ABCDEFGHIJKLMNPQRSTUVWYZ";
const MOST_QUOTED: usize = 50;

#[derive(Debug, Serialize)]
pub struct Known {
    #[serde(rename = "move")]
    word: String,
    #[serde(skip)]
    point: Option<Point>,
    main_line: bool,
    /// Whether the file reaches the position by another order of moves.
    transposed: bool,
    label: Option<String>,
    title: Option<String>,
    comment: Option<String>,
}

impl Known {
    /// What `record` holds next at the end of `line`.
    pub fn list(record: &Record, line: &Game) -> Vec<Known> {
        let tree = &record.tree;
        let known = |found: Continuation| {
            let (node, action) = (tree.annotations(found.node), found.action);
            // Some programs put a move's label on the move, and others on the position before it.
            let before = tree.parent(found.node).map(|parent| tree.annotations(parent));
            let mut labels = [node].into_iter().chain(before).flat_map(|annotations| &annotations.labels);
            Known {
                word: action.to_string(),
                point: action.point(),
                main_line: tree.is_on_main_line(found.node) && !found.is_transposed,
                transposed: found.is_transposed,
                label: labels.find(|(point, _)| Some(*point) == action.point()).map(|(_, text)| text.clone()),
                title: node.title.clone(),
                comment: node.full_comment(),
            }
        };
        record.continuations(line).into_iter().map(known).collect()
    }

    pub fn draw(all: &[Known], scene: &mut Scene) {
        if all.is_empty() {
            scene.remark("The file knows no continuation".to_owned());
        }
        let lines = all.iter().map(|known| {
            let kinds = [(known.main_line, " (main line)"), (known.transposed, " (by transposition)")];
            let kind: String = kinds.into_iter().filter_map(|(is, text)| is.then_some(text)).collect();
            (known.point, known.word.clone() + &kind, vec![&known.label, &known.title, &known.comment])
        });
        list(lines, scene);
    }
}

/// Gives each point a letter, and a line in the legend: its heading, and the start of its texts.
pub fn list<'a>(lines: impl Iterator<Item = (Option<Point>, String, Vec<&'a Option<String>>)>, scene: &mut Scene) {
    let mut letters = LETTERS.chars();
    for (point, heading, texts) in lines {
        let text = texts.into_iter().flatten().map(|text| text.trim()).collect::<Vec<&str>>().join("; ");
        let quoted: String = text.chars().take(MOST_QUOTED).collect();
        let (colon, more) =
            (if text.is_empty() { "" } else { ": " }, if quoted.len() < text.len() { "..." } else { "" });
        let legend = format!("{heading}{colon}{}{more}", printable(&quoted));
        match point {
            Some(point) => scene.explain(Mark::Letter(letters.next().unwrap_or('*')), [point], legend),
            None => scene.remark(format!("   {legend}")),
        }
    }
}
