//! Enums whose variants have one name in files, flags and reports.

/// Declares the enum with each name beside its variant. It is displayed and serialised by that name.
macro_rules! named {
    ($(#[$outer:meta])* pub enum $kind:ident { $($(#[$inner:meta])* $variant:ident = $name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$outer])*
        pub enum $kind {
            $($(#[$inner])* $variant,)*
        }

        impl $kind {
            #[allow(dead_code, reason = "not every kind is listed")]
            pub(crate) const ALL: [$kind; [$($name),*].len()] = [$($kind::$variant),*];

            /// The name used in files, flags and reports.
            pub const fn name(self) -> &'static str {
                match self {
                    $($kind::$variant => $name,)*
                }
            }
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    };
}

pub(crate) use named;
