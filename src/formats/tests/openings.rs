//! Files of openings.

use crate::formats::{Hints, Notation, read_openings};

#[test]
fn an_openings_file_has_an_opening_or_a_heading_on_each_line() {
    let read = |text: &str| read_openings(text.as_bytes(), &Hints::default());
    let openings = read("Direct\nh8h9i9\n# or by offsets\n0,0, 0,-1, 1,-1\nIndirect\n3. h8 i9 i7 (Hogetsu)").unwrap();
    assert!(openings.len() == 3 && openings[0] == openings[1] && openings[2][2].to_string() == "i7");
    for damaged in ["hh8h9i9", "0,0, 0,-1, 1", "0,0, o,-1", "h8 h8"] {
        assert_eq!(read(&format!("{damaged}\nh8h9")).unwrap_err().line(), Some(1), "{damaged}");
    }
}

#[test]
fn openings_are_read_in_any_notation() {
    let read = |text: &str, notation| read_openings(text.as_bytes(), &Hints { notation, ..Hints::default() });
    assert_eq!(read("7,7 8,6", Some(Notation::From0)), read("h8i9", None));
    assert_eq!(read("0,1, 1,0", None), read("h7i8", None));
    assert!(read("7,7 6,6", None).is_err());
}
