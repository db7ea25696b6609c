/** Draws the 3D view with WebGL2, in a few calls however large the network is. */

import { sum, upTo } from "../../../common/arrays.ts";
import type { Cells } from "./cells.ts";
import { QUAD, VERTEX } from "./mesh.ts";
import { NEAR, type Projection } from "./projection.ts";
import { CUBE_VERTICES, CUBES, GLOW, MESH, PLATE_VERTEX, PLATES } from "./shaders.ts";
import type { Volume } from "./volumes.ts";

const BACKGROUND = [11, 13, 18];
const SAMPLES = 4;

export class Renderer {
  #gl;
  #programs;
  #meshes;
  #counts = { all: 0, loose: 0 };
  /** The antialiased picture, without traces. A canvas's own antialiasing cannot be switched off. */
  #smooth;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#programs = {
      plates: link(gl, PLATES),
      cubes: link(gl, CUBES),
      glow: link(gl, GLOW),
      mesh: link(gl, MESH),
    };
    this.#meshes = {
      plates: meshBuffer(gl, PLATE_VERTEX),
      threads: meshBuffer(gl, VERTEX),
      scenery: meshBuffer(gl, VERTEX),
      traces: meshBuffer(gl, VERTEX),
    };
    const buffers = [gl.createRenderbuffer(), gl.createRenderbuffer()];
    this.#smooth = { frame: gl.createFramebuffer(), buffers, size: "", view: "" };
    for (const unit of [gl.TEXTURE0, gl.TEXTURE1]) {
      gl.activeTexture(unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    }
    const [red, green, blue] = BACKGROUND.map((level) => level / 255);
    gl.clearColor(red, green, blue, 1);
    // Colours are multiplied by their opacity, so one with none is added as light.
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  setCells({ count, loose, places, colours: { width, height, data } }: Cells) {
    const gl = this.#gl;
    this.#counts = { all: count, loose };
    this.#smooth.view = "";
    gl.activeTexture(gl.TEXTURE0);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, places);
    gl.activeTexture(gl.TEXTURE1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  }

  setPlates(volumes: Volume[]) {
    const numbers = volumes.filter(({ isLoose }) => !isLoose).flatMap(platesOf);
    this.setMesh("plates", { numbers });
  }

  setMesh(name: "plates" | "threads" | "scenery" | "traces", { numbers }: { numbers: number[] }) {
    const gl = this.#gl;
    const own = this.#meshes[name];
    if (name !== "traces") this.#smooth.view = "";
    own.count = numbers.length / own.stride;
    gl.bindBuffer(gl.ARRAY_BUFFER, own.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), gl.DYNAMIC_DRAW);
  }

  /**
   * @param size in CSS pixels
   * @returns whether it had to draw more than the traces
   */
  draw(
    { axes, eye, focal, pose }: Projection,
    { width, height }: { width: number; height: number },
    isFull: boolean,
  ) {
    const gl = this.#gl;
    const { plates, cubes, glow, mesh } = this.#programs;
    const meshes = this.#meshes;
    const { all, loose } = this.#counts;
    const run = (
      program: WebGLProgram,
      { count, vertices }: { count: number; vertices?: WebGLVertexArrayObject },
    ) => {
      const at = (name: string) => gl.getUniformLocation(program, name);
      gl.useProgram(program);
      gl.uniformMatrix3fv(at("axes"), false, axes.flat());
      gl.uniform3fv(at("eye"), eye);
      gl.uniform2f(at("origin"), pose.x, pose.y);
      gl.uniform2f(at("size"), width, height);
      gl.uniform1f(at("focal"), focal);
      gl.uniform1f(at("near"), NEAR * pose.distance);
      gl.uniform1f(at("ratio"), gl.drawingBufferWidth / width);
      gl.uniform1i(at("colours"), 1);
      gl.uniform1i(at("loose"), loose);
      const isSolid = program === plates || program === cubes;
      gl[isSolid ? "enable" : "disable"](gl.DEPTH_TEST);
      gl[isSolid ? "disable" : "enable"](gl.BLEND);
      gl.bindVertexArray(vertices ?? null);
      gl.drawArrays(program === glow ? gl.POINTS : gl.TRIANGLES, 0, count);
    };
    const whole = [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight] as const;
    const view = JSON.stringify([pose, whole]);
    const isNew = !isFull || view !== this.#smooth.view;
    if (isFull) this.#bindSmooth();
    gl.viewport(...whole);
    if (isNew) {
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      // These lie behind the cells, so that a cell has the very colour that the legend gives.
      if (isFull) run(mesh, meshes.threads);
      if (isFull) run(glow, { count: loose });
      run(mesh, meshes.scenery);
      run(plates, meshes.plates);
      run(cubes, { count: CUBE_VERTICES * (isFull ? all : loose) });
    }
    if (isFull) {
      this.#smooth.view = view;
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
      gl.blitFramebuffer(...whole, ...whole, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    }
    run(mesh, meshes.traces);
    return isNew;
  }

  #bindSmooth() {
    const gl = this.#gl;
    const smooth = this.#smooth;
    const size = [gl.drawingBufferWidth, gl.drawingBufferHeight] as const;
    gl.bindFramebuffer(gl.FRAMEBUFFER, smooth.frame);
    if (smooth.size === String(size)) return;
    smooth.size = String(size);
    const parts = [
      [gl.COLOR_ATTACHMENT0, gl.RGBA8],
      [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
    ];
    for (const [i, [attachment, format]] of parts.entries()) {
      gl.bindRenderbuffer(gl.RENDERBUFFER, smooth.buffers[i]);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, SAMPLES, format, ...size);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, smooth.buffers[i]);
    }
  }
}

function platesOf(volume: Volume): number[] {
  const [maps, rows, columns] = volume.grid;
  const onMap = upTo(4).map((i) => [i % 3 ? columns : 0, i < 2 ? 0 : rows]);
  const last = volume.start + volume.length - 1;
  return upTo(maps).flatMap((map) => {
    const corners = volume.plate(map);
    const first = volume.start + map * rows * columns;
    return QUAD.flatMap((i) => [...corners[i], ...onMap[i], first, last, columns, rows]);
  });
}

function link(gl: WebGL2RenderingContext, sources: string[]): WebGLProgram {
  const program = gl.createProgram();
  for (const [i, type] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, sources[i]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(`The 3D view's shaders did not link: ${gl.getProgramInfoLog(program)}`);
}

/** @param parts how many numbers each attribute of a vertex has */
function meshBuffer(gl: WebGL2RenderingContext, parts: number[]) {
  const vertices = gl.createVertexArray();
  const buffer = gl.createBuffer();
  const bytes = Float32Array.BYTES_PER_ELEMENT;
  gl.bindVertexArray(vertices);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  for (const [i, length] of parts.entries()) {
    gl.enableVertexAttribArray(i);
    const offset = bytes * sum(parts.slice(0, i));
    gl.vertexAttribPointer(i, length, gl.FLOAT, false, bytes * sum(parts), offset);
  }
  return { vertices, buffer, stride: sum(parts), count: 0 };
}
