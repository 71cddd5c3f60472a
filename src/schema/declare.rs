//! The `messages!` macro.

/// Declares a package of messages.
///
/// A field is `number name: kind`. `[kind]` is a list, and `{kind}` is a table: a list whose first entry
/// is the zero value. A message marked `oneof` holds at most one of its fields.
///
/// It defines the structs, the constant `PACKAGE`, and the macro named after `listed by`, which calls
/// another macro with each message's name.
macro_rules! messages {
    (
        package $package:ident, listed by $each:ident;
        $(
            $(#[doc = $doc:literal])*
            $name:ident $($oneof:ident)? { $($fields:tt)* }
        )*
    ) => {
        $( $crate::schema::messages!(@message [$($doc)*] $name [$($oneof)?] $($fields)*); )*

        pub const PACKAGE: $crate::schema::Package = $crate::schema::Package {
            name: stringify!($package),
            messages: &[$(<$name as $crate::schema::Message>::DESCRIPTOR),*],
        };

        #[cfg(feature = "node")]
        macro_rules! $each {
            ($callback:ident) => { $( $callback!($name); )* };
        }
        #[cfg(feature = "node")]
        pub(crate) use $each;
    };

    (
        @message [$($doc:literal)*] $name:ident $oneof:tt
        $( $(#[doc = $field_doc:literal])* $number:literal $field:ident: $kind:tt, )*
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name {
            $(
                $(#[doc = $field_doc])*
                pub $field: <$crate::schema::field_type!($oneof $kind) as $crate::schema::Field>::Value,
            )*
        }

        const _: () = {
            use $crate::Result;
            use $crate::schema::{
                Descriptor, Field, FieldDescriptor, Message, Shape, TapeCursor, TapeOut, field_type,
            };
            use $crate::wire::{Reader, Tag, Writer};

            impl Message for $name {
                const DESCRIPTOR: &'static Descriptor = &Descriptor::new(
                    stringify!($name),
                    concat!($($doc),*),
                    size_of::<Self>(),
                    &[$(FieldDescriptor {
                        number: $number,
                        name: stringify!($field),
                        doc: concat!($($field_doc),*),
                        kind: <field_type!($oneof $kind)>::KIND,
                        shape: <field_type!($oneof $kind)>::SHAPE,
                    }),*],
                );

                #[inline]
                fn merge_field(&mut self, tag: Tag, reader: &mut Reader) -> Result {
                    match tag.field {
                        $($number if <field_type!($oneof $kind)>::accepts(tag.wire_type) => {
                            if <field_type!($oneof $kind)>::SHAPE == Shape::Member {
                                // The last member wins.
                                let kept = std::mem::take(&mut self.$field);
                                *self = Self::default();
                                self.$field = kept;
                            }
                            <field_type!($oneof $kind)>::merge(&mut self.$field, stringify!($field), tag, reader)
                        })*
                        _ => reader.skip(tag),
                    }
                }

                fn write(&self, writer: &mut Writer) -> Result {
                    $( <field_type!($oneof $kind)>::write(&self.$field, $number, writer)?; )*
                    Ok(())
                }

                fn write_tape(&self, tape: &mut TapeOut) -> Result {
                    $( <field_type!($oneof $kind)>::write_tape(&self.$field, tape)?; )*
                    Ok(())
                }

                #[inline]
                fn stream_fields(reader: &mut Reader, tape: &mut TapeOut) -> Result {
                    $( <field_type!($oneof $kind)>::stream($number, reader, tape)?; )*
                    Ok(())
                }

                #[inline]
                fn transcode_fields(tape: &mut TapeCursor, writer: &mut Writer) -> Result {
                    $( <field_type!($oneof $kind)>::transcode($number, tape, writer)?; )*
                    Ok(())
                }
            }
        };
    };
}

/// The `Field` for a declared kind. The first argument is `[oneof]` in a oneof, and `[]` elsewhere.
macro_rules! field_type {
    ([oneof] $kind:ident) => { $crate::schema::Member<$kind> };
    ([] [$kind:ident]) => { $crate::schema::List<$kind, false> };
    ([] {$kind:ident}) => { $crate::schema::List<$kind, true> };
    ([] $kind:ident) => { $crate::schema::Single<$kind> };
}

pub(crate) use {field_type, messages};
