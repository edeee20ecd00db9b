//! The engine: from a text to its verdict, and from a corpus to a model. It returns plain data.

pub mod corpus;
pub mod embedding;
pub mod error;
pub mod evaluate;
pub mod explain;
pub mod explore;
pub mod features;
pub mod learn;
pub mod limits;
pub mod loops;
pub mod model;
pub mod numeric;
pub mod order;
pub mod parallel;
pub mod phrases;
pub mod series;
pub mod text;
pub mod workers;
