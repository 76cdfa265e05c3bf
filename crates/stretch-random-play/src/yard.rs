//! Writing the tables of a scene, with random values.

use fastrand::Rng;

use crate::PLAY;

/// Relative to the middle of a station, with y up. In 2D, z is dropped.
pub type Place = [f32; 3];

/// The distance between stations, in m.
const PITCH: f32 = 5.0;
/// A level strip in 2D stands for a cloth that is this deep, in m.
const STRIP: f32 = 0.5;
/// This share of the cloths is of one of these materials.
const STIFF_SHARE: f32 = 0.4;
const STIFF: [&str; 6] = [
    "preset = \"leather\"",
    "preset = \"sailcloth\"",
    "preset = \"paper\"",
    "warp_stiffness = 1e5; weft_stiffness = 2e4",
    "stretch_stiffness = 5e4; tear_force = 5e3",
    "bend_stiffness = 0.02",
];
/// The limits, less the most that one station adds.
const MOST_BODIES: usize = 100 - 16;
const MOST_ROPES: usize = 20 - 4;
const MOST_PARTICLES: usize = 4000 - 1800;

pub struct Yard {
    pub text: String,
    pub mass: f32,
    pub is_extreme: bool,
    pub is_flat: bool,
    /// Its objects collide with each other, and its cloths and soft bodies with themselves.
    pub has_layers: bool,
    /// The kind and the name of each table.
    pub names: Vec<(&'static str, String)>,
    /// The same, in quotes, for all that could be a load on a cloth.
    pub loads: Vec<(&'static str, String)>,
    pub hammocks: Vec<String>,
    /// Whether the latest cloth is of rubber.
    pub is_rubber: bool,
    rng: Rng,
    /// It picks the stiff cloths, and leaves the rest of a seed as it is without them.
    stiff: Rng,
    middle: Place,
    bodies: usize,
    ropes: usize,
    particles: usize,
}

/// Chance.
impl Yard {
    pub fn new(seed: u64, dim: usize, duration: f32) -> Self {
        Self {
            text: format!("# Seed {seed} of random play.\ndim = {dim}\nduration = {duration}\n"),
            mass: 0.0,
            is_extreme: seed % 4 == 3,
            is_flat: dim == 2,
            has_layers: !seed.is_multiple_of(3),
            rng: Rng::with_seed(seed),
            stiff: Rng::with_seed(!seed),
            middle: [0.0; 3],
            names: Vec::new(),
            loads: Vec::new(),
            hammocks: Vec::new(),
            is_rubber: false,
            bodies: 0,
            ropes: 0,
            particles: 0,
        }
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.rng.f32()
    }

    /// As likely in each power of ten.
    pub fn scale(&mut self, least: f32, most: f32) -> f32 {
        self.between(least.ln(), most.ln()).exp()
    }

    pub fn count(&mut self, least: usize, most: usize) -> usize {
        self.rng.u32(least as u32..=most as u32) as usize
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.rng.f32() < share
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.count(0, choices.len() - 1)]
    }

    /// The mass of a body, in kg.
    pub fn load(&mut self) -> f32 {
        let most = if self.is_extreme { 2000.0 } else { 200.0 };
        self.scale(0.1, most)
    }

    /// A time late in the play, so that what it starts is still going on when the play ends.
    pub fn late(&mut self) -> f32 {
        self.between(0.7 * PLAY, PLAY - 0.05)
    }
}

/// Tables. Each returns the name of what it has added.
impl Yard {
    pub fn move_to(&mut self, station: usize) {
        let (column, row) = if self.is_flat { (station, 0) } else { (station % 4, station / 4) };
        self.text += &format!("\n# Station {station}\n");
        self.middle = [PITCH * column as f32, 0.0, PITCH * row as f32];
    }

    pub fn has_room(&self) -> bool {
        self.bodies <= MOST_BODIES && self.ropes <= MOST_ROPES && self.particles <= MOST_PARTICLES
    }

    pub fn vector(&self, vector: Place) -> String {
        format!("{:?}", &vector[..if self.is_flat { 2 } else { 3 }])
    }

    pub fn at(&self, place: Place) -> String {
        self.vector(std::array::from_fn(|axis| self.middle[axis] + place[axis]))
    }

    /// `keys` are separated by semicolons.
    pub fn table(&mut self, kind: &'static str, keys: &str) -> String {
        let name = format!("{kind}{}", self.names.len() + 1);
        self.names.push((kind, name.clone()));
        let name = format!("{name:?}");
        self.text += &format!("\n[[{kind}]]\nname = {name}\n{}\n", keys.replace("; ", "\n"));
        name
    }

    fn load_table(&mut self, kind: &'static str, keys: &str) -> String {
        let name = self.table(kind, keys);
        self.loads.push((kind, name.clone()));
        name
    }

    pub fn command(&mut self, time: f32, verb: &str, keys: &str) {
        self.text +=
            &format!("\n[[command]]\nat = {time}\ndo = \"{verb}\"\n{}\n", keys.replace("; ", "\n"));
    }

    pub fn cuboid(&self, half_extents: Place) -> String {
        format!("{{ cuboid = {} }}", self.vector(half_extents))
    }

    /// A box, a ball or a capsule that reaches `size` from its middle.
    pub fn shape(&mut self, size: f32) -> String {
        match self.count(0, 3) {
            0 => format!("{{ ball = {size} }}"),
            1 => format!("{{ capsule = [{0}, {0}] }}", 0.5 * size),
            _ => self.cuboid([size; 3]),
        }
    }

    pub fn fixed(&mut self, place: Place, shape: &str) -> String {
        self.table(
            "body",
            &format!("kind = \"fixed\"; position = {}; shape = {shape}", self.at(place)),
        )
    }

    pub fn body(&mut self, place: Place, shape: &str, mass: f32) -> String {
        (self.bodies, self.mass) = (self.bodies + 1, self.mass + mass);
        let keys = format!("position = {}; shape = {shape}; mass = {mass}", self.at(place));
        self.load_table("body", &keys)
    }

    /// A body of any shape and mass.
    pub fn thing(&mut self, place: Place, size: f32) -> String {
        let (shape, mass) = (self.shape(size), self.load());
        self.body(place, &shape, mass)
    }

    /// A kinematic body that goes at `velocity`, and is gone when the play ends.
    pub fn driver(&mut self, place: Place, velocity: Place, keys: &str) -> String {
        let keys = format!(
            "kind = \"kinematic\"; position = {}; velocity = {}; {keys}",
            self.at(place),
            self.vector(velocity)
        );
        let name = self.table("body", &keys);
        self.command(PLAY, "body.remove", &format!("body = {name}"));
        name
    }

    /// A thing that waits beside the yard, and is then put at `place` with `velocity`.
    pub fn launch(&mut self, time: f32, place: Place, velocity: Place) {
        let size = self.between(0.1, 0.35);
        let waiting = [-self.middle[0] - 10.0 - self.bodies as f32, size, 0.0];
        let body = self.thing(waiting, size);
        self.command(
            time,
            "body.teleport",
            &format!("body = {body}; position = {}", self.at(place)),
        );
        self.command(
            time,
            "body.set_velocity",
            &format!("body = {body}; velocity = {}", self.vector(velocity)),
        );
    }

    /// Drops a thing from `height` over the middle of the station.
    pub fn drop_from(&mut self, height: f32) {
        let (time, [x, z]) = (self.late(), [(); 2].map(|()| self.between(-0.3, 0.3)));
        let speed = if self.chance(0.3) { self.throwing_speed() } else { 0.0 };
        self.launch(time, [x, height, z], [0.0, -speed, 0.0]);
    }

    /// Throws a thing at the point `height` over the middle of the station.
    pub fn throw_at(&mut self, height: f32) {
        let (time, speed, aside) = (self.late(), self.throwing_speed(), self.between(-0.2, 0.2));
        let start = if self.is_flat { [-2.3, height + aside, 0.0] } else { [aside, height, -2.3] };
        let velocity = if self.is_flat { [speed, 0.0, 0.0] } else { [0.0, 0.0, speed] };
        self.launch(time, start, velocity);
    }

    fn throwing_speed(&mut self) -> f32 {
        let most = if self.is_extreme { 50.0 } else { 25.0 };
        self.scale(3.0, most)
    }

    /// `keys` say what its ends are tied to.
    pub fn rope(&mut self, [from, to]: [Place; 2], keys: &str) -> String {
        let (mass, modulus) = (self.scale(0.1, 3.0), self.pick(&[1e7, 1e8, 1e9, 1e9, 2e10]));
        (self.ropes, self.mass) = (self.ropes + 1, self.mass + mass);
        let (from, to, segments) = (self.at(from), self.at(to), self.count(8, 32));
        let material =
            format!("mass = {mass}; youngs_modulus = {modulus:e}; segments = {segments}");
        let layers = format!("collide_objects = {}", self.has_layers);
        self.load_table("rope", &format!("from = {from}; to = {to}; {material}; {layers}; {keys}"))
    }

    pub fn link(&mut self, keys: &str) -> String {
        let stiffness = self.scale(1e2, 1e6);
        let damping = if self.chance(0.5) { 0.0 } else { stiffness * self.scale(1e-3, 0.1) };
        self.table("link", &format!("stiffness = {stiffness}; damping = {damping}; {keys}"))
    }

    /// A sheet that is `width` across and centred on `place`: hanging from there, or else level. A level one in 2D
    /// has two rows. `keys` gets the indices of its corners. Returns those too.
    pub fn cloth(
        &mut self,
        place: Place,
        width: f32,
        hangs: bool,
        keys: impl Fn([usize; 4]) -> String,
    ) -> (String, [usize; 4]) {
        let columns = if self.is_extreme { self.count(20, 30) } else { self.count(9, 20) };
        let rows = if self.is_flat && !hangs { 2 } else { columns };
        let (spacing, [x, y, z]) = (width / (columns - 1) as f32, place);
        let (depth, across) = if hangs || self.is_flat {
            (0.0, [0.0, -1.0, 0.0])
        } else {
            (0.5 * width, [0.0, 0.0, 1.0])
        };
        let mass = self.scale(0.1, 0.8) * width * if rows == 2 { STRIP } else { width };
        (self.particles, self.mass) = (self.particles + rows * columns, self.mass + mass);

        let corners = [0, columns - 1, (rows - 1) * columns, rows * columns - 1];
        let origin = self.at([x - 0.5 * width, y, z - depth]);
        let grid = if self.chance(0.3) {
            self.uneven_mesh([columns, rows], spacing, across)
        } else {
            format!("nu = {columns}; nv = {rows}; spacing = {spacing}; v = {}", self.vector(across))
        };
        let grid = format!("{grid}; origin = {origin}; {}", self.layers());
        let material = self.pick(&[
            "preset = \"cotton\"",
            "preset = \"canvas\"",
            "preset = \"rubber\"",
            "tear_strain = 0.4",
        ]);
        let material = if self.stiff.f32() < STIFF_SHARE {
            STIFF[self.stiff.u32(..STIFF.len() as u32) as usize]
        } else {
            material
        };
        self.is_rubber = material.contains("rubber");
        (
            self.table("cloth", &format!("{grid}; mass = {mass}; {material}; {}", keys(corners))),
            corners,
        )
    }

    /// The key for a grid that runs along x and `across`, as a mesh whose inner vertices are out of line.
    fn uneven_mesh(&mut self, [columns, rows]: [usize; 2], spacing: f32, across: Place) -> String {
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |it| (row, it))) {
            let has_cell = row + 1 < rows && column + 1 < columns;
            let most = if has_cell && row > 0 && column > 0 { 0.25 } else { 0.0 };
            let [u, v] = [column, row].map(|it| (it as f32 + self.between(-most, most)) * spacing);
            let (a, c) = (vertices.len(), vertices.len() + columns);
            vertices.push(self.vector([u, across[1] * v, across[2] * v]));
            if has_cell {
                faces.extend(self.pick(&[
                    [[a, a + 1, c + 1], [a, c + 1, c]],
                    [[a, a + 1, c], [a + 1, c + 1, c]],
                ]));
            }
        }
        format!("mesh = {{ vertices = [{}], faces = {faces:?} }}", vertices.join(", "))
    }

    fn layers(&self) -> String {
        format!("collide_objects = {0}; self_collision = {0}", self.has_layers)
    }

    pub fn jelly(&mut self, place: Place, size: f32) -> String {
        let (mass, stiffness) = (self.scale(0.5, 30.0), self.between(0.05, 1.0));
        self.mass += mass;
        let shape = self.lump(size);
        self.load_table(
            "soft_body",
            &format!(
                "center = {}; {shape}; mass = {mass}; stiffness = {stiffness}; {}",
                self.at(place),
                self.layers()
            ),
        )
    }

    pub fn solid(&mut self, place: Place, size: f32) -> String {
        let (modulus, density) = (self.scale(2e4, 5e5), self.scale(50.0, 1000.0));
        self.mass += density * (2.0 * size).powi(if self.is_flat { 2 } else { 3 });
        let (shape, ratio) = (self.lump(size), self.between(0.0, 0.45));
        let extra = self.pick(&["", "", "viscosity = 100", "yield_stress = 1e4"]);
        let material = format!(
            "youngs_modulus = {modulus}; density = {density}; poisson_ratio = {ratio}; {extra}"
        );
        self.load_table(
            "solid",
            &format!("center = {}; {shape}; {material}; {}", self.at(place), self.layers()),
        )
    }

    /// The key for a ball or a box.
    fn lump(&mut self, size: f32) -> String {
        match self.chance(0.5) {
            true => format!("radius = {size}"),
            false => format!("half_extents = {}", self.vector([size; 3])),
        }
    }
}

/// The key that pins the first row of a sheet with these `corners`.
pub fn pinned_along_top([first, last, ..]: [usize; 4]) -> String {
    format!("pinned = {:?}", (first..=last).collect::<Vec<_>>())
}
