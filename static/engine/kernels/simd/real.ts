/** The kernels are built twice: as they stand for networks, and with f64 here for the playground. */

export type Real = f32;
