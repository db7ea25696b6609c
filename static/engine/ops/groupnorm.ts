/** Group norm differs from layer norm only in which values it takes together. */

export { layernorm as groupnorm } from "./layernorm.ts";
