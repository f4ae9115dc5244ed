//! Swap2 and Soosyrv-8, as the Gomocup protocol and Yixin-Board each step through them.

use std::time::Duration;

use super::state::{Brain, Reply, SoosyrvStep, say};
use super::stones::Owner;
use super::thinking::Breadth;
use crate::board::Point;
use crate::engine::Request;
use crate::game::{Action, Choice, Game, OpeningRule};
use crate::gomocup::wire::spell;
use crate::rules::Rule;

/// Yixin-Board allows 2,000 s a turn, and has no button that stops a step of an opening.
const LONGEST_YIXIN_STEP: Duration = Duration::from_secs(5);

fn stones_of(actions: &[Action]) -> Vec<Point> {
    actions.iter().filter_map(|action| action.point()).collect()
}

fn yes_or_no(is_so: bool) -> &'static str {
    if is_so { "YES" } else { "NO" }
}

impl Brain {
    /// The listed stones as a game. Each of the `decisions` comes after that many stones.
    fn opening_game(&self, opening: OpeningRule, rule: Rule, decisions: &[(usize, Choice)]) -> Result<Game, String> {
        let (size, points) = (self.size()?, self.stones()?.points());
        let replay = || {
            let mut game = Game::begin(size, rule, Some(opening), [None, None], None)?;
            for (ply, &point) in (1..).zip(&points) {
                game.play(point.into())?;
                let mut due = decisions.iter().filter(|&&(after, _)| after == ply);
                due.try_for_each(|&(_, choice)| game.apply(choice.into(), false))?;
            }
            Ok(game)
        };
        replay().map_err(|error: crate::Error| error.to_string())
    }

    /// Acts in `game` until `is_done` with what was done. Each act may take half of the time that is left.
    fn act_until(&mut self, mut game: Game, is_done: impl Fn(&[Action]) -> bool) -> Result<Vec<Action>, String> {
        let mut actions = Vec::new();
        while !is_done(&actions) {
            game.next().ok_or("these stones are past this step of the opening")?;
            let longest = if self.info.is_yixin { LONGEST_YIXIN_STEP } else { Duration::MAX };
            let (player, chance) = self.ready();
            let limits = &mut player.settings.limits;
            limits.time = limits.time.map(|time| (time / 2).min(longest));
            let words = player.act(&game, chance).actions;
            if words.is_empty() {
                return Err("no stones fit this opening".to_owned());
            }
            words.iter().try_for_each(|&action| game.apply(action, false)).map_err(|error| error.to_string())?;
            actions.extend(words);
        }
        Ok(actions)
    }

    /// Our turn in Swap2: three stones, or a colour, or the extension and its two stones.
    fn swap2_turn(&mut self) -> Result<Vec<Action>, String> {
        let count = self.stones()?.points().len();
        let decisions: &[(usize, Choice)] = match count {
            0 | 3 => &[],
            5 => &[(3, Choice::Extend)],
            _ => return Err("Swap2 is decided after 0, 3 or 5 stones".to_owned()),
        };
        let game = self.opening_game(OpeningRule::Swap2, self.info.rule(), decisions)?;
        let actions = self.act_until(game, |actions| match actions {
            [Action::Choice(Choice::Black | Choice::White)] => true,
            [Action::Choice(Choice::Extend), stones @ ..] => stones.len() == 2,
            stones => stones.len() == 3,
        })?;
        let (listed, mut stones) = (self.stones()?.points(), self.stones()?.clone());
        stones.clear();
        listed.into_iter().chain(stones_of(&actions)).try_for_each(|point| stones.add_in_turn(point))?;
        // White moves next, so a TURN that follows anything but our choice of White finds us with Black.
        if actions != [Choice::White.into()] {
            stones.swap_owners();
        }
        self.stones = Some(stones);
        Ok(actions)
    }

    pub(super) fn swap2(&mut self) -> Reply {
        let actions = self.swap2_turn()?;
        if actions == [Choice::White.into()] {
            return self.think(Breadth::Best);
        }
        self.info.spend(self.asked.elapsed());
        say(if actions == [Choice::Black.into()] {
            "SWAP".to_owned()
        } else {
            spell(&stones_of(&actions), self.size()?)
        })
    }

    /// The step that is due after `count` stones.
    pub(super) fn yixin_swap2(&mut self, count: usize) -> Reply {
        if count == 0 {
            self.stones_mut()?.clear();
        }
        if self.stones()?.points().len() != count {
            return Err(format!("this step of Swap2 comes after {count} stones"));
        }
        match self.swap2_turn()?.as_slice() {
            &[Action::Choice(choice)] => {
                let chance = if count == 3 { 1 } else { 2 };
                say(format!("MESSAGE SWAP2 SWAP{chance} {}", yes_or_no(choice == Choice::Black)))
            }
            actions => self.numbered_stones("SWAP2", count + 1, actions),
        }
    }

    fn numbered_stones(&self, opening: &str, first: usize, actions: &[Action]) -> Reply {
        let line = |(number, point)| Ok(format!("MESSAGE {opening} MOVE{number} {}", self.spaced(point)?));
        (first..).zip(stones_of(actions)).map(line).collect()
    }

    /// A point as the steps of an opening write it.
    fn spaced(&self, point: Point) -> Result<String, String> {
        Ok(spell(&[point], self.size()?).replace(',', " "))
    }

    pub(super) fn soosyrv(&mut self, step: SoosyrvStep) -> Reply {
        let declared = |count: usize| (4, Choice::Declare(u32::try_from(count).unwrap_or(u32::MAX)));
        // Who swapped makes no difference to the position, so nobody is taken to have.
        let (count, decisions) = match step {
            SoosyrvStep::Start => (0, Vec::new()),
            SoosyrvStep::FirstSwap => (3, Vec::new()),
            SoosyrvStep::Fourth => (3, vec![(3, Choice::White)]),
            SoosyrvStep::SecondSwap(offers) => (4, vec![(3, Choice::White), declared(offers)]),
            SoosyrvStep::Offer(offers) => (4, vec![(3, Choice::White), declared(offers), (4, Choice::Black)]),
            SoosyrvStep::Select => return self.select(),
        };
        if count == 0 {
            self.stones_mut()?.clear();
        }
        if self.stones()?.points().len() != count {
            return Err(format!("this step of Soosyrv comes after {count} stones"));
        }
        let game = self.opening_game(OpeningRule::Soosyrv8, Rule::Renju, &decisions)?;
        let due = match step {
            SoosyrvStep::Start => 3,
            SoosyrvStep::Fourth => 2,
            _ => 1,
        };
        let actions = self.act_until(game, |actions| actions.len() >= due)?;
        stones_of(&actions).into_iter().try_for_each(|point| self.stones_mut()?.add_in_turn(point))?;
        match (step, actions.as_slice()) {
            (SoosyrvStep::FirstSwap, &[Action::Choice(choice)]) => {
                say(format!("MESSAGE SOOSORV SWAP1 {}", yes_or_no(choice == Choice::Black)))
            }
            (SoosyrvStep::SecondSwap(_), &[Action::Choice(choice)]) => {
                say(format!("MESSAGE SOOSORV SWAP2 {}", yes_or_no(choice == Choice::White)))
            }
            (_, &[fourth, Action::Choice(Choice::Declare(count))]) => {
                say(format!("{} {count}", self.numbered_stones("SOOSORV", 4, &[fourth])?.concat()))
            }
            (_, &[Action::Choice(Choice::Offer(offers))]) => {
                let points = offers.iter().map(|&point| self.spaced(point));
                let parts = [Ok("REFRESH".to_owned())].into_iter().chain(points).chain([Ok("DONE".to_owned())]);
                parts.map(|part| Ok(format!("MESSAGE SOOSORV MOVE5 {}", part?))).collect()
            }
            (_, stones) => self.numbered_stones("SOOSORV", 1, stones),
        }
    }

    /// Black's worst offer. The board lets a person offer points that are alike, so no referee is asked.
    fn select(&mut self) -> Reply {
        let points = self.stones()?.points();
        let (first, offers) =
            points.split_at_checked(4).filter(|(_, offers)| !offers.is_empty()).ok_or("nothing is offered")?;
        let stones = self.stones_mut()?;
        stones.clear();
        first.iter().try_for_each(|&point| stones.add_in_turn(point))?;
        let board = stones.as_seen_by(Owner::Opponent, Rule::Renju);
        let (player, _) = self.ready();
        let mut request = Request { top: offers.len(), only: offers.to_vec(), ..player.request() };
        request.limits.time = request.limits.time.map(|time| time.min(LONGEST_YIXIN_STEP));
        let analysis = player.engine.search(&board, &request);
        let worst = analysis.candidates.last().and_then(|worst| worst.mv.point()).ok_or("no offer is a legal move")?;
        self.stones_mut()?.add_in_turn(worst)?;
        say(format!("MESSAGE SOOSORV MOVE5C {}", self.spaced(worst)?))
    }
}
