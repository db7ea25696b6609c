export * from "./cells";
export * from "./matrices";
export * from "./windows";
export * from "./winners";
