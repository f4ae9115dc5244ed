//! How a person makes an opening rule's decisions on the screen.

use crate::game::{ActionKind, Choice, Likeness, Offers};
use crate::{Error, ErrorCode, Point};

use super::app::App;

impl App {
    /// What the opening rule asks of the person at the keyboard.
    pub fn due(&self) -> Option<ActionKind> {
        let next = self.live.as_ref().filter(|live| !live.awaits_computer())?.game.next()?;
        Some(if self.offering.is_some() { ActionKind::Offer } else { next.action })
    }

    pub fn is_choosing(&self) -> bool {
        self.due() == Some(ActionKind::Choose)
    }

    pub fn offers_due(&self) -> Option<usize> {
        self.live.as_ref()?.game.opening_state()?.offers_due()
    }

    /// What is due, where the words for the shell would not fit the keys.
    pub fn task(&self) -> Option<String> {
        let (state, marked) = (self.live.as_ref()?.game.opening_state()?, self.offering.as_ref().map_or(0, Vec::len));
        let player = format!("Player {}", state.next()?.seat.number());
        match (self.due()?, self.offers_due()) {
            (ActionKind::Offer, Some(count)) => {
                Some(format!("{player} to offer fifth moves: {marked} of {count} marked"))
            }
            (ActionKind::Choose, Some(count)) => Some(format!("{player} to choose, or to offer {count} fifth moves")),
            (ActionKind::Declare, _) => {
                Some(format!("{player} to declare 1 to {} offers", state.offers_ahead()?.end()))
            }
            _ => None,
        }
    }

    pub(super) fn begin_offer(&mut self) {
        self.offering = self.offers_due().map(|_| Vec::new());
    }

    pub(super) fn declare(&mut self) -> Result<(), Error> {
        let count =
            self.typing.finish().parse().map_err(|_| ErrorCode::Usage.because("type a number, and then Enter"))?;
        self.say(&[Choice::Declare(count).into()])
    }

    /// Places a stone, or while fifth moves are offered marks or unmarks the point. The last mark makes the offer.
    pub(super) fn point_at(&mut self, point: Point) -> Result<(), Error> {
        let game = self.live.as_ref().filter(|_| self.due() == Some(ActionKind::Offer)).map(|live| &live.game);
        let Some((game, state)) = game.and_then(|game| Some((game, game.opening_state()?))) else {
            return self.say(&[point.into()]);
        };
        game.board().check(point.into())?;
        let mut marked = self.offering.clone().unwrap_or_default();
        match marked.iter().position(|&other| other == point) {
            Some(index) => _ = marked.remove(index),
            None => marked.push(point),
        }
        state.alike_offers(&marked, Likeness::Distinct).map_or(Ok(()), Err)?;
        if Some(marked.len()) == state.offers_due() {
            return self.say(&[Choice::Offer(Offers::new(&marked)?).into()]);
        }
        self.offering = Some(marked);
        self.tell(String::new());
        Ok(())
    }
}
