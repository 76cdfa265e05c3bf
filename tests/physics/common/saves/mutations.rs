//! A save that has been changed, and given a true checksum again, is refused or plays. It never panics.
//!
//! `FUZZ` sets the number of seeds, and `FUZZ_FROM` the first.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rmpv::Value;

use super::lab::*;
use super::{HEADER, Saved, document, small_game};

/// Picks one of so many.
type Pick<'a> = &'a mut dyn FnMut(usize) -> usize;

/// Changes one place in a sealed document, or in one that is sealed inside it. Adds the way there to `path`.
fn mutate_sealed(bytes: &mut Vec<u8>, pick: Pick<'_>, path: &mut String) {
    let mut document = document(bytes);
    mutate(&mut document, pick, path);
    let mut body = Vec::new();
    rmpv::encode::write_value(&mut body, &document).unwrap();
    bytes.truncate(12);
    bytes.extend((body.len() as u64).to_le_bytes());
    bytes.extend(crc32fast::hash(&body).to_le_bytes());
    bytes.extend(body);
}

fn mutate(value: &mut Value, pick: Pick<'_>, path: &mut String) {
    const FLOATS: [f64; 9] = [0.0, -1.0, 1e-30, 1e-6, 3.0, 1e9, 3e38, -3e38, f64::NAN];
    const INTEGERS: [u64; 7] = [0, 1, 2, 11, 5000, u32::MAX as u64, u64::MAX];
    match value {
        Value::Map(fields) if !fields.is_empty() => {
            let field = weighted(fields.iter().map(|(_, value)| value), pick);
            *path += &format!(".{}", fields[field].0);
            mutate(&mut fields[field].1, pick, path);
        }
        Value::Array(items) if !items.is_empty() => match (pick(24), pick(items.len())) {
            (0, item) => drop(items.remove(item)),
            (1, item) => items.push(items[item].clone()),
            (2, item) => items.swap(0, item),
            (3, _) => items.clear(),
            _ => {
                let item = weighted(items.iter(), pick);
                *path += &format!("[{item}]");
                mutate(&mut items[item], pick, path);
            }
        },
        Value::Binary(bytes) if bytes.len() > HEADER => mutate_sealed(bytes, pick, path),
        leaf => {
            *leaf = match *leaf {
                Value::Boolean(flag) => (!flag).into(),
                Value::Integer(_) => INTEGERS[pick(INTEGERS.len())].into(),
                Value::String(_) => ["Seat", "Knot", "hoist"][pick(3)].into(),
                _ => FLOATS[pick(FLOATS.len())].into(),
            };
            *path += &format!(" = {leaf}");
        }
    }
}

/// Favours the parts that have more in them, but not so much that long lists get all the picks.
fn weighted<'a>(parts: impl Iterator<Item = &'a Value>, pick: Pick<'_>) -> usize {
    fn variety(value: &Value) -> usize {
        match value {
            Value::Map(fields) => fields.iter().map(|(_, value)| variety(value)).sum(),
            Value::Array(items) => items.iter().map(variety).max().unwrap_or(1),
            Value::Binary(bytes) => bytes.len() / 16,
            _ => 1,
        }
    }
    let lots: Vec<_> = parts.enumerate().flat_map(|(i, part)| vec![i; variety(part)]).collect();
    lots[pick(lots.len())]
}

/// Reads, steps and handles all that was loaded.
fn play(mut lab: Lab) {
    for _ in 0..2 {
        lab.stretch().info();
        lab.step();
    }
    let cloths: Vec<_> = lab.read().cloths().map(|(handle, _)| handle).collect();
    for cloth in cloths {
        ClothMesh::default().update(lab.cloth(cloth), 0.5).unwrap();
        assert_eq!(lab.cloth(cloth).pin_forces().len(), lab.cloth(cloth).pins().len());
    }
    for (_, solid) in lab.read().soft_solids() {
        SoftSolidMesh::default().update(solid, 0.5).unwrap();
    }
    let ropes: Vec<_> = lab.read().ropes().map(|(it, rope)| (it, rope.rest_length())).collect();
    for (rope, length) in ropes {
        _ = lab.stretch().cut_rope(rope, 0.5 * length);
    }
    lab.step();
    lab.host.save().unwrap();
}

#[test]
fn no_changed_save_panics() {
    let (first, count) = (setting("FUZZ_FROM", 0), setting("FUZZ", 200));
    let sound = [Saved::of(&small_game(0.3)), super::fixtures::read(1, DIM)];
    let (mut played, mut failed) = (0, Vec::new());
    for seed in first..first + count {
        let mut noise = noise(seed.wrapping_mul(0x9e37_79b9));
        let (mut saved, mut path) = (sound[seed as usize % sound.len()].clone(), String::new());
        mutate_sealed(&mut saved.state, &mut |count| (noise() * count as f32) as usize, &mut path);
        match catch_unwind(AssertUnwindSafe(|| saved.load().map(play))) {
            Ok(outcome) => played += u32::from(outcome.is_ok()),
            Err(_) => failed.push(format!("seed {seed}: {path}")),
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
    assert!(count < 100 || (count / 4..count).contains(&played), "{played} of {count} loaded");
}
