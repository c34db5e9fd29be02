if view.phase == "dial" {
    return game.random.choice(&view.moves).clone();
}
let options = view.moves.iter().filter(|m| m.action != "pass");
if view.phase == "remove" {
    // Take a button from the opponent who has the most.
    return options.min_by_key(|m| -view.buttons[m.number as usize]).unwrap().clone();
}
// Bet near our own dial plus an average dial for each opponent.
let opponents = view.buttons.iter().filter(|&&buttons| buttons > 0).count() - 1;
let guess = view.dial.unwrap_or(0) as f64 + 1.5 * opponents as f64;
let distance = |m: &Move| (m.number as f64 - guess).abs();
options.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap().clone()
