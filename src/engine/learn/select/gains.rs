//! How much a further row would lower a scorecard's loss, judged without fitting it.

use multiversion::multiversion;

use crate::engine::learn::fit::regression::{Fit, Regression};
use crate::engine::numeric::{add_scaled, dot, normalise};

/// The slope and the curvature of the loss, for each class and text.
pub struct Errors {
    pub residuals: Vec<Vec<f32>>,
    curvatures: Vec<Vec<f32>>,
}

impl Errors {
    pub fn new(regression: &Regression, fit: &Fit) -> Self {
        let chances = regression.probabilities(fit);
        let curvature = |chances: &Vec<f32>| {
            chances.iter().zip(&regression.mask).map(|(chance, counts)| counts * chance * (1.0 - chance)).collect()
        };
        Self { residuals: regression.residuals(&chances), curvatures: chances.iter().map(curvature).collect() }
    }

    /// What one Newton step on a column's weights would gain.
    pub fn gain(&self, column: &[f32], shrinkage: f32) -> f32 {
        let classes = self.residuals.len() as f32;
        gain(&self.residuals, &self.curvatures, column, shrinkage) * (classes - 1.0) / classes
    }
}

#[multiversion(targets = "simd")]
fn gain(residuals: &[Vec<f32>], curvatures: &[Vec<f32>], column: &[f32], shrinkage: f32) -> f32 {
    let squares: Vec<f32> = column.iter().map(|value| value * value).collect();
    let mut gain = 0.0;
    for (residuals, curvatures) in residuals.iter().zip(curvatures) {
        gain += dot(residuals, column).powi(2) / (dot(curvatures, &squares) + shrinkage) / 2.0;
    }
    gain
}

/// The directions that the chosen columns span. Only what a column has beyond them is new.
#[derive(Default)]
pub struct Basis(Vec<Vec<f32>>);

impl Basis {
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, column: &[f32]) {
        let mut direction = column.to_vec();
        self.remove_from(&mut direction, 0);
        if dot(&direction, &direction) > 1e-3 * dot(column, column) {
            normalise(&mut direction);
            self.0.push(direction);
        }
    }

    /// Takes out the directions from the `first` on.
    pub fn remove_from(&self, column: &mut [f32], first: usize) {
        remove(&self.0[first..], column);
    }
}

#[multiversion(targets = "simd")]
fn remove(directions: &[Vec<f32>], column: &mut [f32]) {
    for direction in directions {
        add_scaled(column, -dot(direction, column), direction);
    }
}
