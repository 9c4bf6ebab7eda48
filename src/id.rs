//! The identifier types of an adventure's entries. Each kind has its own type, so the compiler rejects a mix-up.
//!
//! A typed id widens with `EntityId::from(&id)`. An [`EntityId`] or a text narrows through a lookup, such as
//! `Adventure::find_person_id`.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// Defines `$name` as a newtype over `String`. With `=> $wide`, a reference to it also converts to `$wide`.
macro_rules! define_id {
    ($(#[$attribute:meta])* $name:ident $(=> $wide:ident)?) => {
        $(#[$attribute])*
        #[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> $name {
                $name(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> $name {
                $name(text)
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, text: &str) -> bool {
                self.0 == text
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, text: &&str) -> bool {
                self.0 == *text
            }
        }

        // A derived schema would copy the type's doc comment into every field.
        #[cfg(test)]
        impl schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                String::schema_name()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                String::json_schema(generator)
            }
        }

        $(
            impl From<&$name> for $wide {
                fn from(id: &$name) -> $wide {
                    $wide(id.0.clone())
                }
            }
        )?
    };
}

define_id! {
    /// The id of an entity of any kind, such as the target of a check.
    EntityId
}
define_id! {
    /// The id of a place. An exit has the id of its destination.
    PlaceId => EntityId
}
define_id!(PersonId => EntityId);
define_id!(ItemId => EntityId);
define_id!(SpellId => EntityId);
define_id!(AfflictionId => EntityId);
define_id!(ObjectiveId => EntityId);
define_id!(HeroId => EntityId);
define_id! {
    /// The id of a piece of scenery, unique within its place.
    SceneryId => EntityId
}
define_id! {
    /// The id of a topic, unique within its NPC.
    TopicId => EntityId
}
define_id! {
    /// The id of a custom action, unique within its place.
    DeedId => EntityId
}
