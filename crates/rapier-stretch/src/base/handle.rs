//! Generational handles, and the sets that they index.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::arena::{Arena, Key};
use super::error::{Result, StretchError};

/// The kinds of object that the `stretch` capability simulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObjectKind {
    /// A spring or cord between two anchors.
    Link,
    /// A rope or rod.
    Rope,
    /// A grip or a guide on a rope.
    Grip,
    /// A cloth.
    Cloth,
    /// A soft body.
    SoftShell,
    /// The joints of an animated character.
    Skeleton,
    /// A cloth that a skeleton wears.
    Garment,
    /// Joints of a skeleton that swing, such as a ponytail.
    BoneChain,
    /// An elastic solid.
    SoftSolid,
}

impl fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Link => "link",
            Self::Rope => "rope",
            Self::Grip => "grip",
            Self::Cloth => "cloth",
            Self::SoftShell => "soft body",
            Self::Skeleton => "skeleton",
            Self::Garment => "garment",
            Self::BoneChain => "bone chain",
            Self::SoftSolid => "solid",
        })
    }
}

pub(crate) trait Handle: Copy + Into<ObjectHandle> {
    const KIND: ObjectKind;
    fn from_key(key: Key) -> Self;
    fn key(self) -> Key;
}

macro_rules! raw_parts {
    ($handle:ident) => {
        impl $handle {
            /// Its index and its generation, for a scripting layer to keep.
            pub fn into_raw_parts(self) -> (u32, u32) {
                (self.0.0, self.0.1)
            }

            /// The inverse of [`into_raw_parts`](Self::into_raw_parts). Numbers that are made up give a
            /// handle that is stale, or another object's.
            pub fn from_raw_parts(index: u32, generation: u32) -> Self {
                Self(Key(index, generation))
            }
        }
    };
}

macro_rules! handles {
    ($($(#[$doc:meta])* $kind:ident: $handle:ident,)*) => {
        /// The handle of an object of any kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde-commands", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum ObjectHandle {
            $($(#[$doc])* $kind($handle),)*
        }

        impl ObjectHandle {
            /// The kind of object that this stands for.
            pub fn kind(self) -> ObjectKind {
                match self {
                    $(Self::$kind(_) => ObjectKind::$kind,)*
                }
            }

            /// Its kind, its index and its generation, for a scripting layer to keep.
            pub fn into_raw_parts(self) -> (ObjectKind, u32, u32) {
                let Key(index, generation) = match self {
                    $(Self::$kind(handle) => handle.0,)*
                };
                (self.kind(), index, generation)
            }

            /// The inverse of [`into_raw_parts`](Self::into_raw_parts). Numbers that are made up give a
            /// handle that is stale, or another object's.
            pub fn from_raw_parts(kind: ObjectKind, index: u32, generation: u32) -> Self {
                match kind {
                    $(ObjectKind::$kind => Self::$kind($handle(Key(index, generation))),)*
                }
            }
        }

        $(
            $(#[$doc])*
            ///
            /// Once the object is gone the handle is stale for good: using it is an error, and it
            /// never comes to stand for another object. Only going back to a snapshot or a save hands it
            /// out again.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #[cfg_attr(feature = "serde-commands", derive(serde::Serialize, serde::Deserialize))]
            pub struct $handle(Key);

            raw_parts!($handle);

            impl Handle for $handle {
                const KIND: ObjectKind = ObjectKind::$kind;

                fn from_key(key: Key) -> Self {
                    Self(key)
                }

                fn key(self) -> Key {
                    self.0
                }
            }

            impl From<$handle> for ObjectHandle {
                fn from(handle: $handle) -> Self {
                    Self::$kind(handle)
                }
            }

            impl TryFrom<ObjectHandle> for $handle {
                type Error = StretchError;

                fn try_from(handle: ObjectHandle) -> Result<Self> {
                    match handle {
                        ObjectHandle::$kind(handle) => Ok(handle),
                        _ => Err(StretchError::invalid(
                            "handle",
                            handle,
                            format!("the handle of a {}", ObjectKind::$kind),
                        )),
                    }
                }
            }
        )*
    };
}

handles! {
    /// The handle of a link.
    Link: LinkHandle,
    /// The handle of a rope.
    Rope: RopeHandle,
    /// The handle of a grip or a guide.
    Grip: GripHandle,
    /// The handle of a cloth.
    Cloth: ClothHandle,
    /// The handle of a soft body.
    SoftShell: SoftShellHandle,
    /// The handle of a skeleton.
    Skeleton: SkeletonHandle,
    /// The handle of a garment.
    Garment: GarmentHandle,
    /// The handle of a bone chain.
    BoneChain: BoneChainHandle,
    /// The handle of a solid.
    SoftSolid: SoftSolidHandle,
}

impl ObjectHandle {
    /// Whether it is a cloth, a soft body or a solid.
    pub(crate) fn has_particles(self) -> bool {
        matches!(self, Self::Cloth(_) | Self::SoftShell(_) | Self::SoftSolid(_))
    }
}

/// The handle of a shape that a cloth or a soft body which steps alone collides with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleHandle(pub(crate) Key);

raw_parts!(ObstacleHandle);

/// Objects of one kind. It iterates by slot, so the order depends only on the calls made.
#[derive(Clone, Debug)]
pub(crate) struct Set<H, T>(pub Arena<T>, pub PhantomData<H>);

impl<H, T> Default for Set<H, T> {
    fn default() -> Self {
        Self(Arena::default(), PhantomData)
    }
}

impl<H: Handle, T> Set<H, T> {
    pub fn insert(&mut self, object: T) -> H {
        H::from_key(self.0.insert(object))
    }

    pub fn get(&self, handle: H) -> Result<&T> {
        self.0.get(handle.key()).ok_or_else(|| stale(handle))
    }

    pub fn get_mut(&mut self, handle: H) -> Result<&mut T> {
        self.0.get_mut(handle.key()).ok_or_else(|| stale(handle))
    }

    pub fn remove(&mut self, handle: H) -> Result<T> {
        self.0.remove(handle.key()).ok_or_else(|| stale(handle))
    }

    /// Takes an object from its `owner`, or gives it back.
    pub fn exchange(&mut self, owner: &mut Self, handle: H) {
        self.0.exchange(&mut owner.0, handle.key());
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (H, &T)> {
        self.0.iter().map(|(key, t)| (H::from_key(key), t))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (H, &mut T)> {
        self.0.iter_mut().map(|(key, t)| (H::from_key(key), t))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(H, &mut T) -> bool) {
        self.0.retain(|key, object| keep(H::from_key(key), object));
    }
}

/// For handles that are known to be live.
impl<H: Handle, T> Index<H> for Set<H, T> {
    type Output = T;

    fn index(&self, handle: H) -> &T {
        self.0.get(handle.key()).expect("the handle is live")
    }
}

impl<H: Handle, T> IndexMut<H> for Set<H, T> {
    fn index_mut(&mut self, handle: H) -> &mut T {
        self.0.get_mut(handle.key()).expect("the handle is live")
    }
}

pub(crate) fn stale<H: Handle>(handle: H) -> StretchError {
    StretchError::StaleHandle { kind: H::KIND, handle: format!("{:?}", handle.key()) }
}
