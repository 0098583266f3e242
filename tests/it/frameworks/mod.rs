//! Each framework's dead letters are read rightly, and go back as its consumers expect them.

mod babelqueue;
mod captures;
mod declared;
mod eggai;
mod encodings;
mod home_made;
pub mod jobs;
mod layouts;
mod live;
mod lookalikes;
mod watermill;
