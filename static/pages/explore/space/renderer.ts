/** Draws the 3D view with WebGL2, in four calls however large the network is. */

import { sum } from "../../../common/arrays.ts";
import type { Cells } from "./cells.ts";
import { type Mesh, VERTEX } from "./mesh.ts";
import { NEAR, type Projection } from "./projection.ts";
import { CUBE_VERTICES, CUBES, GLOW, MESH } from "./shaders.ts";

const BACKGROUND = [10, 13, 20];

export class Renderer {
  #gl;
  #programs;
  #meshes;
  #cellCount = 0;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#programs = { cubes: link(gl, CUBES), glow: link(gl, GLOW), mesh: link(gl, MESH) };
    this.#meshes = { scenery: meshBuffer(gl), traces: meshBuffer(gl) };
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

  setCells({ count, places, colours: { width, height, data } }: Cells) {
    const gl = this.#gl;
    this.#cellCount = count;
    gl.activeTexture(gl.TEXTURE0);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, places);
    gl.activeTexture(gl.TEXTURE1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  }

  setMesh(name: "scenery" | "traces", { numbers }: Mesh) {
    const gl = this.#gl;
    const own = this.#meshes[name];
    own.count = numbers.length / sum(VERTEX);
    gl.bindBuffer(gl.ARRAY_BUFFER, own.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), gl.DYNAMIC_DRAW);
  }

  /** @param size in CSS pixels */
  draw(
    { axes, eye, focal, pose }: Projection,
    { width, height }: { width: number; height: number },
  ) {
    const gl = this.#gl;
    const { cubes, glow, mesh } = this.#programs;
    const { scenery, traces } = this.#meshes;
    const run = (
      program: WebGLProgram,
      mode: number,
      count: number,
      vertices?: WebGLVertexArrayObject,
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
      // Only the cubes are solid.
      gl[program === cubes ? "enable" : "disable"](gl.DEPTH_TEST);
      gl[program === cubes ? "disable" : "enable"](gl.BLEND);
      gl.bindVertexArray(vertices ?? null);
      gl.drawArrays(mode, 0, count);
    };
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    run(mesh, gl.TRIANGLES, scenery.count, scenery.vertices);
    run(glow, gl.POINTS, this.#cellCount);
    run(cubes, gl.TRIANGLES, CUBE_VERTICES * this.#cellCount);
    run(mesh, gl.TRIANGLES, traces.count, traces.vertices);
  }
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

function meshBuffer(gl: WebGL2RenderingContext) {
  const vertices = gl.createVertexArray();
  const buffer = gl.createBuffer();
  const bytes = Float32Array.BYTES_PER_ELEMENT;
  gl.bindVertexArray(vertices);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  for (const [i, length] of VERTEX.entries()) {
    gl.enableVertexAttribArray(i);
    const offset = bytes * sum(VERTEX.slice(0, i));
    gl.vertexAttribPointer(i, length, gl.FLOAT, false, bytes * sum(VERTEX), offset);
  }
  return { vertices, buffer, count: 0 };
}
