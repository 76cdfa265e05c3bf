//! The tables that describe the `stretch` capability's objects, as one kind of thing.

use rapier_stretch::ObjectKind;
use toml::Spanned;

use super::{
    BoneChainTable, ClothTable, File, GarmentTable, GripTable, LinkTable, RopeTable, SkeletonTable,
    SoftBodyTable,
};

#[derive(Clone, Debug)]
pub enum Object {
    Rope(Box<RopeTable>),
    Cloth(Box<ClothTable>),
    SoftBody(Box<SoftBodyTable>),
    Solid(Box<SoftBodyTable>),
    Link(Box<LinkTable>),
    Guide(Box<GripTable>),
    Grip(Box<GripTable>),
    Skeleton(Box<SkeletonTable>),
    Garment(Box<GarmentTable>),
    BoneChain(Box<BoneChainTable>),
}

impl Object {
    pub fn kind(&self) -> ObjectKind {
        match self {
            Self::Rope(_) => ObjectKind::Rope,
            Self::Cloth(_) => ObjectKind::Cloth,
            Self::SoftBody(_) => ObjectKind::SoftShell,
            Self::Solid(_) => ObjectKind::SoftSolid,
            Self::Link(_) => ObjectKind::Link,
            Self::Guide(_) | Self::Grip(_) => ObjectKind::Grip,
            Self::Skeleton(_) => ObjectKind::Skeleton,
            Self::Garment(_) => ObjectKind::Garment,
            Self::BoneChain(_) => ObjectKind::BoneChain,
        }
    }

    pub fn name(&self) -> &Option<String> {
        match self {
            Self::Rope(table) => &table.name,
            Self::Cloth(table) => &table.name,
            Self::SoftBody(table) | Self::Solid(table) => &table.name,
            Self::Link(table) => &table.name,
            Self::Guide(table) | Self::Grip(table) => &table.name,
            Self::Skeleton(table) => &table.name,
            Self::Garment(table) => &table.name,
            Self::BoneChain(table) => &table.name,
        }
    }

    /// When it is added, in s, if not at the start.
    pub fn at(&self) -> Option<f64> {
        match self {
            Self::Rope(table) => table.at,
            Self::Cloth(table) => table.at,
            Self::SoftBody(table) | Self::Solid(table) => table.at,
            Self::Link(table) => table.at,
            Self::Guide(table) | Self::Grip(table) => table.at,
            Self::Skeleton(table) => table.at,
            Self::Garment(table) => table.at,
            Self::BoneChain(table) => table.at,
        }
    }
}

impl File {
    /// Every object, with those that can be tied to before the links and grips that need them.
    pub fn objects(&self) -> impl Iterator<Item = Spanned<Object>> {
        (each(&self.rope, Object::Rope))
            .chain(each(&self.cloth, Object::Cloth))
            .chain(each(&self.soft_body, Object::SoftBody))
            .chain(each(&self.solid, Object::Solid))
            .chain(each(&self.link, Object::Link))
            .chain(each(&self.guide, Object::Guide))
            .chain(each(&self.grip, Object::Grip))
            .chain(each(&self.skeleton, Object::Skeleton))
            .chain(each(&self.garment, Object::Garment))
            .chain(each(&self.bone_chain, Object::BoneChain))
    }
}

fn each<T: Clone>(
    tables: &[Spanned<T>],
    kind: fn(Box<T>) -> Object,
) -> impl Iterator<Item = Spanned<Object>> {
    tables.iter().map(move |it| Spanned::new(it.span(), kind(Box::new(it.get_ref().clone()))))
}
