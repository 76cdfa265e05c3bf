//! Cloth and soft bodies from meshes, and their drawing data.

use super::lab::*;
use super::plain_box;

#[test]
fn a_mesh_hangs_like_a_grid() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(mesh_curtain(0.3).damping(3.0));
    lab.run(3.0);
    let cloth = lab.cloth(cloth);
    assert_eq!(cloth.pins().len(), 20);
    assert_near(-cloth.bounds().mins.y, 0.95, 0.02);
    assert_near(-cloth.pin_forces().iter().map(|pin| pin.1.y).sum::<f32>(), 0.4 * G, 0.03);
    assert!(cloth.speed() < 0.01, "{}", cloth.speed());
}

/// Each triangle has vertices of its own, every other is wound backwards, and one has no size.
#[test]
fn a_soup_of_triangles_is_welded_into_one_cloth() {
    let grid = ClothBuilder::grid(5, 5, 0.1).standalone(Vector::ZERO).unwrap();
    let corners = grid.triangles().iter().flatten().map(|&i| grid.positions()[i as usize]);
    let wound = |i: u32| if i.is_multiple_of(2) { [0, 1, 2] } else { [2, 1, 0] }.map(|k| 3 * i + k);
    let soup = ClothBuilder::mesh(corners, (0..32).map(wound).chain([[0, 0, 1]]));
    let mut cloth = soup.pinned([0]).origin(at(1.0, 0.0)).standalone(at(0.0, -G)).unwrap();
    (0..60).for_each(|_| cloth.step(DT).unwrap());
    let mut mesh = ClothMesh::default();
    mesh.update(&cloth, 1.0).unwrap();
    assert_eq!((cloth.positions().len(), cloth.pieces(), mesh.positions().len()), (25, 1, 96));
    assert!(
        (0..96).all(|v| mesh.positions()[v] == cloth.positions()[cloth.particle_of(v).unwrap()])
    );
    assert!(mesh.positions()[0].distance(at(1.0, 0.0)) < 1e-6 && cloth.strain() < 0.02);
}

#[test]
fn drawing_blends_the_two_latest_steps() {
    let mut cloth = curtain().pinned(Pins::None).standalone(at(0.0, -G)).unwrap();
    (0..10).for_each(|_| cloth.step(DT).unwrap());
    let before = cloth.positions()[7];
    cloth.step(DT).unwrap();
    let mut mesh = ClothMesh::default();
    mesh.update(&cloth, 0.25).unwrap();
    assert!(mesh.positions()[7].distance(before.lerp(cloth.positions()[7], 0.25)) < 1e-6);
    assert_eq!((mesh.uvs()[19], mesh.uvs()[399], mesh.version()), ([1.0, 0.0], [1.0, 1.0], 1));
    assert!(mesh.normals().iter().all(|n| n.distance(out_of_plane()) < 0.05));
    assert!(mesh.update(&cloth, f32::NAN).is_err());
}

/// The sides of the box share no vertices, as they would not in a model with hard edges.
#[test]
fn a_box_is_welded_whichever_way_it_is_wound() {
    let (vertices, faces) = plain_box(0.3);
    for backwards in [|_| false, |_| true, |face: usize| face.is_multiple_of(3)] {
        let mut faces = faces.clone();
        (0..faces.len()).filter(|&face| backwards(face)).for_each(|face| faces[face].reverse());
        let mut lab = Lab::new();
        lab.floor();
        let lifted = vertices.iter().map(|&vertex| vertex + at(0.0, 0.5));
        let shell = lab.add_shell(SoftShellBuilder::mesh(lifted, faces.clone()));
        assert_near(lab.shell(shell).volume(), 0.6_f32.powi(DIM as i32), 1e-4);
        lab.run(2.0);

        let (shell, mut mesh) = (lab.shell(shell), SoftShellMesh::default());
        mesh.update(shell, 1.0).unwrap();
        assert_eq!((shell.positions().len(), mesh.faces()), (1 << DIM, &faces[..]));
        for (vertex, built) in vertices.iter().enumerate() {
            let (place, normal) = (mesh.positions()[vertex], mesh.normals()[vertex]);
            assert!(place.distance(built + at(0.0, 0.3)) < 0.05, "{place} {built}");
            assert!(normal.abs().max_element() > 0.99 && normal.dot(*built) > 0.0);
        }
    }
}

#[test]
fn a_bad_mesh_is_refused_with_the_place_named() {
    let (vertices, faces) = plain_box(0.3);
    let error = |shell: SoftShellBuilder| shell.standalone(Vector::ZERO).err().unwrap().to_string();
    let mesh = |vertices: &[Vector], faces: &[[u32; DIM]]| {
        SoftShellBuilder::mesh(vertices.to_vec(), faces.to_vec())
    };
    let mut spoilt = vertices.clone();
    spoilt[5].x = f32::NAN;
    let flat: Vec<_> = vertices.iter().map(|v| *v - at(0.0, v.y)).collect();
    for (shell, words) in [
        (mesh(&vertices, &faces[1..]), "`faces` is open at the vertices ["),
        (mesh(&spoilt, &faces), "] at index 5, but must be finite"),
        (mesh(&vertices[..2], &faces), "must be indices below 2"),
        (mesh(&vertices, &[]), "`faces` is empty"),
        (mesh(&flat, &faces), "`faces` is "),
        (mesh(&vertices, &faces).uvs([[0.0; 2]]), "`uvs` is 1 long"),
        (SoftShellBuilder::cuboid(Vector::ZERO, Vector::ZERO), "`half_extents` is 0"),
    ] {
        assert!(error(shell.clone()).contains(words), "{}", error(shell));
    }
    let line = ClothBuilder::mesh([at(0.0, 0.0), at(1.0, 0.0), at(2.0, 0.0)], [[0, 1, 2]]);
    for (cloth, words) in
        [(line, "`triangles` is flat"), (mesh_curtain(0.0).pinned(Pins::Corners), "`pinned`")]
    {
        assert!(cloth.standalone(Vector::ZERO).err().unwrap().to_string().starts_with(words));
    }
}
