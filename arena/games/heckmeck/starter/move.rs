// Keep the highest face on offer. Face 6 is the worm, and counts 5.
let face = view.moves.last().unwrap().face;
let dice = view.roll.iter().filter(|&&die| die == face).count() as i32;
let total = view.total + face.min(5) * dice;
let has_worm = face == 6 || view.kept.contains(&6);
let option = |action| view.moves.iter().find(|m| m.face == face && m.action == action);
let roll = if has_worm && total >= view.grill[0] { None } else { option("roll") };
option("steal").or(roll).or(option("stop")).unwrap().clone()
