//! The forms of numbers, containers, and the values that several kinds of object have.

use std::marker::PhantomData;
use std::sync::Arc;

use nalgebra::{Quaternion, SVector};

use super::common::rapier::*;
use super::common::save;
use super::common::space;
use super::{Loaded, Saved, require, saved_as, schema};
use crate::base::{
    Account, Arena, ClothHandle, GripHandle, GripMode, Groups, Handle, Key, Label, MAX_SUBSTEPS,
    RopeHandle, Set, SkeletonHandle, Slot, SoftShellHandle, SoftSolidHandle, Winch, check,
};
use crate::numerics::bdf2::Motion;
use crate::numerics::rotation::Frame;

saved_as!(struct Label => Label { name, user_data });
saved_as!(struct Aabb => Bounds { mins, maxs });

saved_as! {
    struct Winch => Winch { speed, max_force, min_length, max_length, ratchet }
    then Winch::checked
}

saved_as! {
    enum GripMode => GripMode { Hold, Climb { speed }, Slide { friction, brake } }
    then GripMode::checked
}

/// Implements [`Saved`] for values of which every form is sound.
macro_rules! saved_plainly {
    ($($($type:ty),+ => $form:ty: $save:expr, $load:expr;)*) => {$($(
        impl Saved for $type {
            type Form = $form;

            fn save(&self) -> $form {
                let save: fn(&Self) -> $form = $save;
                save(self)
            }

            fn load(form: $form) -> Loaded<Self> {
                let load: fn($form) -> Self = $load;
                Ok(load(form))
            }
        }
    )+)*};
}

saved_plainly! {
    bool => bool: |&it| it, |it| it;
    i32 => i32: |&it| it, |it| it;
    u32 => u32: |&it| it, |it| it;
    u64 => u64: |&it| it, |it| it;
    u128 => u128: |&it| it, |it| it;
    usize => u32: |&it| it.try_into().unwrap_or(u32::MAX), |it| it as usize;
    Arc<str> => String: |it| it.to_string(), Arc::from;
    RigidBodyHandle, ColliderHandle, ImpulseJointHandle => schema::Handle:
        |it| it.into_raw_parts().into(),
        |[index, generation]| Self::from_raw_parts(index, generation);
    RopeHandle, GripHandle, ClothHandle, SoftShellHandle, SoftSolidHandle, SkeletonHandle => schema::Handle:
        |it| [it.key().0, it.key().1],
        |[index, generation]| Self::from_key(Key(index, generation));
    InteractionGroups => schema::Groups:
        |&it| {
            let Groups { memberships, filter, either } = it.into();
            schema::Groups { memberships, filter, either }
        },
        |schema::Groups { memberships, filter, either }| Groups { memberships, filter, either }.into();
}

/// What has overflowed is saved as the largest number. Only a faulted object has NaNs, and they are saved as zero.
macro_rules! saved_if_finite {
    ($($float:ty),*) => {$(
        impl Saved for $float {
            type Form = Self;

            fn save(&self) -> Self {
                if self.is_nan() { 0.0 } else { self.clamp(Self::MIN, Self::MAX) }
            }

            fn load(form: Self) -> Loaded<Self> {
                require(form.is_finite(), "a number", form, "finite").map(|()| form)
            }
        }
    )*};
}

saved_if_finite!(f32, f64);

/// Implements [`Saved`] for values that are saved as another type is.
macro_rules! saved_through {
    ($($({$($generics:tt)*})? $type:ty => $through:ty: $to:expr, $from:expr;)*) => {$(
        impl$(<$($generics)*>)? Saved for $type {
            type Form = <$through as Saved>::Form;

            fn save(&self) -> Self::Form {
                let to: fn(&Self) -> $through = $to;
                to(self).save()
            }

            fn load(form: Self::Form) -> Loaded<Self> {
                <$through>::load(form).map($from)
            }
        }
    )*};
}

saved_through! {
    Vector => [f32; DIM]: Vector::to_array, Vector::from_array;
    Matrix => [[f32; DIM]; DIM]: Matrix::to_cols_array_2d, |it| Matrix::from_cols_array_2d(&it);
    Rotation => space::RotationParts: |&it| space::rotation_parts(it), space::rotation_from;
    Frame => [f64; 4]: |it| it.coords.into(), |it| Frame::new_unchecked(Quaternion::from(it));
    {const N: usize} SVector<f64, N> => [f64; N]: |&it| it.into(), SVector::from;
    {const N: usize} Motion<N> => [SVector<f64, N>; 3]:
        |it| [it.velocity, it.mean_velocity, it.mean_acceleration],
        |[velocity, mean_velocity, mean_acceleration]| {
            Self { velocity, mean_velocity, mean_acceleration }
        };
}

impl Saved for Pose {
    type Form = schema::Pose;

    fn save(&self) -> Self::Form {
        schema::Pose { translation: self.translation.save(), rotation: self.rotation.save() }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Ok(Self::from_parts(Saved::load(form.translation)?, Saved::load(form.rotation)?))
    }
}

impl<T: Saved> Saved for Box<T> {
    type Form = Box<T::Form>;

    fn save(&self) -> Self::Form {
        Box::new(T::save(self))
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        T::load(*form).map(Box::new)
    }
}

impl<T: Saved> Saved for Option<T> {
    type Form = Option<T::Form>;

    fn save(&self) -> Self::Form {
        self.as_ref().map(T::save)
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        form.map(T::load).transpose()
    }
}

impl<T: Saved> Saved for Vec<T> {
    type Form = Vec<T::Form>;

    fn save(&self) -> Self::Form {
        self.iter().map(T::save).collect()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        form.into_iter().map(T::load).collect()
    }
}

impl<T: Saved, const N: usize> Saved for [T; N] {
    type Form = [T::Form; N];

    fn save(&self) -> Self::Form {
        self.each_ref().map(T::save)
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let mut items = [const { None }; N];
        for (item, form) in items.iter_mut().zip(form) {
            *item = Some(T::load(form)?);
        }
        Ok(items.map(|item| item.expect("each was loaded just above")))
    }
}

impl<A: Saved, B: Saved> Saved for (A, B) {
    type Form = (A::Form, B::Form);

    fn save(&self) -> Self::Form {
        (self.0.save(), self.1.save())
    }

    fn load((a, b): Self::Form) -> Loaded<Self> {
        Ok((A::load(a)?, B::load(b)?))
    }
}

impl<H, T: Saved> Saved for Set<H, T> {
    type Form = Vec<schema::Slot<T::Form>>;

    fn save(&self) -> Self::Form {
        let form = |it: &Slot<T>| schema::Slot { generation: it.generation, item: it.item.save() };
        self.0.slots().iter().map(form).collect()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let slots = form.into_iter().map(|schema::Slot { generation, item }| {
            Ok(Slot { generation, item: Saved::load(item)? })
        });
        Ok(Self(Arena::from_slots(slots.collect::<Loaded<_>>()?), PhantomData))
    }
}

impl Saved for Account {
    type Form = schema::Account;

    fn save(&self) -> Self::Form {
        schema::Account {
            expected: self.expected,
            contacts: self.contacts,
            rationed: self.rationed.save(),
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let mut account = Self::default();
        account.expected = check::within("expected", form.expected, 0..=1 << 40)?;
        account.contacts = check::within("contacts", form.contacts, 0..=1 << 40)?;
        account.rationed = check::within("rationed", form.rationed as usize, 0..=MAX_SUBSTEPS)?;
        Ok(account)
    }
}
