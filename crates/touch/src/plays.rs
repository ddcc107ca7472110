/// A play lasts a minute; the margin is for the gesture that was under way, and for slow timers.
const LONGEST_PLAY: f64 = 63_000.0;
/// The next play begins no sooner than this after the first gesture of one.
const SHORTEST_PLAY: f64 = 50_000.0;
const PLAYS: usize = 3;
/// A silence that parts two short plays, while fewer than three have been found.
const BREAK: f64 = 10_000.0;

/// The play, from 0, of each gesture of one AITouch scene, given when each began and ended, in order.
///
/// Each scene was played three times for 60 s, and the data does not mark the plays. One ends at the
/// longest silence near the end of its minute, so a person who stops to think does not end it.
pub fn plays(gestures: &[[f64; 2]]) -> Vec<usize> {
    let silence = |place: &usize| gestures[*place][0] - gestures[place - 1][1];
    let longest = |places: &mut dyn Iterator<Item = usize>| {
        places.max_by(|a, b| silence(a).total_cmp(&silence(b)))
    };
    let mut starts = vec![0];
    while let Some(&start) = starts.last().filter(|&&start| start < gestures.len()) {
        let after = |time: f64| {
            start + gestures[start..].partition_point(|own| own[0] <= gestures[start][0] + time)
        };
        let (earliest, latest) = (after(SHORTEST_PLAY).max(start + 1), after(LONGEST_PLAY));
        let Some(next) = longest(&mut (earliest..=latest).filter(|_| latest < gestures.len()))
        else {
            break;
        };
        starts.push(next);
    }
    while starts.len() < PLAYS {
        let mut breaks =
            (1..gestures.len()).filter(|place| !starts.contains(place) && silence(place) > BREAK);
        let Some(next) = longest(&mut breaks) else { break };
        starts.push(next);
    }
    starts.sort_unstable();
    (0..gestures.len()).map(|place| starts.partition_point(|&start| start <= place) - 1).collect()
}
