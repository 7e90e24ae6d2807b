use crate::screen::Driver;

fn assert_keys(screen: &mut Driver, steps: &[(&str, &str)]) {
    for (keys, line) in steps {
        assert_eq!(screen.keys(keys).last_line(), *line, "{}", screen.text());
    }
}

#[test]
fn a_phase_takes_one_key_a_shot_four_and_a_loss_five() {
    let steps = [
        (" ", "next"),
        (" ", "next"),
        ("r1c2", "table shoot F1 close target=G1 hits=2"),
        ("r21", "table shoot F2 target=G2 hits=1"),
        ("xG32<Enter>", "lose G3 2"),
    ];
    assert_keys(&mut Driver::game("mill-ford"), &steps);
}

#[test]
fn an_order_takes_four_keys_and_a_shot_with_two_rolls_five() {
    let steps = [("a1s<Enter>", "activate A1 shoot"), ("r2131", "table fire A1 target=B1 hits=3,1")];
    assert_keys(Driver::game("orchard-crossroads").lines("next card=green-die"), &steps);
}
