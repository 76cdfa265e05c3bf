//! What a solid is built from, and what is refused.

use super::lab::*;
use super::{block, blocks, region};

#[track_caller]
fn assert_refused(solid: SoftSolidBuilder, words: &[&str]) {
    let mut lab = Lab::new();
    let error = lab.stretch().add_soft_solid(solid).unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
    assert_eq!(lab.read().soft_solids().count(), 0);
}

#[test]
fn bad_solids_are_refused_with_their_cause() {
    let (vertices, faces) = blocks(&["#"], 1.0);
    assert_refused(
        SoftSolidBuilder::mesh(vertices.clone(), faces[1..].to_vec()),
        &["faces", "closed"],
    );

    let shifted = vertices.iter().map(|&it| it + Vector::splat(0.37) + at(0.1, 0.0));
    let others = faces.iter().map(|face| face.map(|it| it + vertices.len() as u32));
    let both = SoftSolidBuilder::mesh(
        vertices.iter().copied().chain(shifted),
        faces.iter().copied().chain(others),
    );
    assert_refused(both, &["faces", "cross itself"]);

    assert_refused(block().poisson_ratio(0.5), &["poisson_ratio", "0.5", "less than"]);
    assert_refused(block().cell_size(1e-4), &["cell_size", "0.0001", "particles"]);
    assert_refused(block().youngs_modulus(f32::NAN), &["youngs_modulus", "NaN"]);
    let (shape, place) = region(at(5.0, 0.0), 0.1, 0.1);
    assert_refused(block().pin_inside(shape, place), &["pin_inside", "no particle"]);
}

#[test]
fn your_own_cells_are_used_as_they_are() {
    let mut lab = Lab::new();
    let filled = lab.add_solid(block());
    let (points, mut cells) =
        (lab.solid(filled).positions().to_vec(), lab.solid(filled).cells().to_vec());
    cells.iter_mut().step_by(2).for_each(|cell| cell.swap(0, 1));
    let own = lab.add_solid(SoftSolidBuilder::cells(points.clone(), cells.clone()));
    lab.floor();
    lab.run(1.0);
    assert_eq!(lab.solid(own).cells().len(), cells.len());
    assert_near(lab.solid(own).bounds().extents().y, lab.solid(filled).bounds().extents().y, 1e-3);

    let flat = points.iter().map(|it| *it * (Vector::ONE - Vector::Y) + at(it.y * 0.013, 0.0));
    assert_refused(SoftSolidBuilder::cells(flat, cells), &["cells"]);
}

#[test]
fn a_limb_that_is_thinner_than_a_cell_stays_on() {
    let rows = [
        "######..........",
        "######..........",
        "################",
        "######..........",
        "######..........",
    ];
    let (vertices, faces) = blocks(&rows, 0.1);
    let mut lab = Lab::new();
    let (wall, place) = region(at(-0.8, 0.25), 0.1, 0.5);
    let solid = SoftSolidBuilder::mesh(vertices, faces).cell_size(0.2).youngs_modulus(1e6);
    let solid = lab.add_solid(solid.pin_inside(wall, place));
    assert_near(lab.solid(solid).bounds().maxs.x, 0.8, 0.02);
    lab.run(2.0);
    assert!(lab.solid(solid).bounds().mins.y > -1.0 && lab.solid(solid).bounds().maxs.x > 0.3);
}

#[test]
fn a_cell_size_beyond_its_own_size_does_not_lift_a_solid() {
    let mut lab = Lab::new();
    lab.floor();
    let solid = lab.add_solid(block().cell_size(50.0));
    let heights = lab.record(1.0, |lab| lab.solid(solid).bounds().mins.y);
    assert!(largest(&heights) < 0.03, "{}", largest(&heights));
}
