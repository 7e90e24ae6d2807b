//! Section 11: leaders, orders, initiative and the line of communication.

mod initiative;
mod leaders;
mod orders;
mod reform;

pub use leaders::detach;
pub use orders::{attempts_left, is_time_for_orders};
pub use reform::hand_over;

use super::prelude::*;

pub fn verbs() -> Vec<Verb> {
    [orders::verb()].into_iter().chain(leaders::verbs()).chain(initiative::verbs()).chain([reform::verb()]).collect()
}

fn place_arg() -> Arg {
    Arg::key("The place that the order names").optional().advanced()
}

fn order_pick(order: Order) -> Pick {
    Pick { key: order.word().chars().next(), ..Pick::new(order).label(order.meaning().replace(" it", " the place")) }
}

fn give_order(cx: &mut Cx, section: &str, id: &Id, order: Order, place: String) -> Result<(), Refusal> {
    let command = cx.edit::<Command>(id)?;
    (command.order, command.place) = (order, place);
    let command = cx.get::<Command>(id)?;
    about(cx, id, |cx| {
        cx.explain(section, format_args!("{} has a new order. {}.", command.title(), order_line(&command)))
    });
    Ok(())
}

/// "HOLD the hedge: up to 4" ahead of it; if pushed out, hold there"
pub fn order_line(command: &Command) -> String {
    let place = match command.order {
        _ if !command.place.is_empty() => format!(" {}", command.place),
        Order::Hold => " its ground".to_owned(),
        Order::Retire => " to a named place".to_owned(),
        _ => String::new(),
    };
    format!("{}{place}: {}", command.order.word().to_uppercase(), command.order.meaning())
}
