mod machine;
mod plan;
mod tree;
mod utility;
