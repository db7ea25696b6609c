/** The programs that the graphics card runs, in GLSL: for flat maps, cubes, their glow, and meshes. */

import { RELIEF, ROW } from "./cells.ts";

const TEXEL = `ivec2 texel(int cell) {
  return ivec2(cell % ${ROW}, cell / ${ROW});
}`;

/** The same perspective as `Projection.onScreen`, and each cell's place and colour. */
const VERTEX = `#version 300 es
uniform mat3 axes;
uniform vec3 eye;
uniform vec2 origin, size;
uniform float focal, near, ratio;
uniform int loose;
uniform highp sampler2D places, colours;

// What lies outside the view is dropped before it costs anything.
const vec4 NOWHERE = vec4(2, 2, 2, 1);

vec4 project(vec3 point) {
  vec3 seen = (point - eye) * axes;
  float depth = -seen.z;
  vec2 clip = 2.0 * (origin * depth + seen.xy * focal) / size - depth;
  return vec4(clip.x, -clip.y, depth - 2.0 * near, depth);
}

${TEXEL}
`;
const FRAGMENT = `#version 300 es
precision highp float;
precision highp int;
out vec4 pixel;
`;

/** The numbers of a plate's vertex: its place, its column and row, and its map's first cell, last cell, columns and rows. */
export const PLATE_VERTEX = [3, 2, 4];

/** A whole map is two triangles, whose pixels look their cells up. */
export const PLATES = [
  `${VERTEX}
layout(location = 0) in vec3 point;
layout(location = 1) in vec2 corner;
layout(location = 2) in vec4 cells;
out vec2 onMap;
flat out ivec4 map;

void main() {
  gl_Position = project(point);
  onMap = corner;
  map = ivec4(cells);
}`,
  `${FRAGMENT}
uniform highp sampler2D colours;
in vec2 onMap;
flat in ivec4 map;
${TEXEL}

void main() {
  ivec2 at = clamp(ivec2(onMap), ivec2(0), map.zw - 1);
  int cell = map.x + at.y * map.z + at.x;
  // The last row of a list may be short.
  pixel = vec4(cell > map.y ? vec3(0) : texelFetch(colours, texel(cell), 0).rgb, 1);
}`,
];

/** The eye sees three faces of a cube at most, so only their six triangles are drawn. */
export const CUBE_VERTICES = 18;

export const CUBES = [
  `${VERTEX}
const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
out vec3 lit;
out vec2 onFace;

void main() {
  int cell = gl_VertexID / ${CUBE_VERTICES}, face = gl_VertexID / 6 % 3;
  vec4 place = texelFetch(places, texel(cell), 0);
  vec4 own = texelFetch(colours, texel(cell), 0);
  vec3 colour = own.rgb, sides = place.w * vec3(1, 1, cell < loose ? 1.0 : float(${RELIEF}) * own.a);
  onFace = CORNERS[gl_VertexID % 6];
  vec3 corner = face == 0 ? vec3(1, onFace) : face == 1 ? vec3(onFace.x, 1, onFace.y) : vec3(onFace, 1);
  vec3 towardsEye = 2.0 * step(place.xyz, eye) - 1.0;
  gl_Position = place.w > 0.0 ? project(place.xyz + corner * towardsEye * sides / 2.0) : NOWHERE;
  // The light comes from above. A cube's front keeps the colour that the legend gives.
  bool isTop = face == 1 && towardsEye.y < 0.0;
  lit = face == 2 ? colour : isTop ? 1.12 * colour + vec3(0.05, 0.06, 0.09) : 0.7 * colour + vec3(0, 0.01, 0.03);
}`,
  `${FRAGMENT}
in vec3 lit;
in vec2 onFace;

void main() {
  float rim = smoothstep(0.78, 1.0, max(abs(onFace.x), abs(onFace.y)));
  pixel = vec4(lit + rim * (0.1 * lit + vec3(0.03, 0.04, 0.06)), 1);
}`,
];

export const GLOW = [
  `${VERTEX}
out vec3 light;

void main() {
  vec4 place = texelFetch(places, texel(gl_VertexID), 0), colour = texelFetch(colours, texel(gl_VertexID), 0);
  gl_Position = colour.a > 0.4 ? project(place.xyz) : NOWHERE;
  gl_PointSize = (9.0 + 3.5 * place.w) * ratio * focal / gl_Position.w;
  light = 0.09 * colour.a * colour.rgb * min(6.0, place.w);
}`,
  `${FRAGMENT}
in vec3 light;

void main() {
  float fading = max(0.0, 1.0 - 2.0 * distance(gl_PointCoord, vec2(0.5)));
  pixel = vec4(light * fading * fading, 0);
}`,
];

export const MESH = [
  `${VERTEX}
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 otherEnd;
layout(location = 2) in float offset;
layout(location = 3) in vec4 colour;
out vec4 tint;
// Pixels from a line's middle to here and to its edge, and 1. Multiplying by the depth undoes perspective.
out vec3 across;

void main() {
  vec4 own = project(point), other = project(otherEnd);
  vec2 along = (other.xy * own.w - own.xy * other.w) * size;
  // A line smooths its own edges, for which it takes half a pixel more on each side.
  float reach = offset * ratio + sign(offset) / 2.0;
  if (offset != 0.0) own.xy += normalize(vec2(-along.y, along.x)) * 2.0 * reach / ratio * own.w / size;
  across = vec3(reach, offset == 0.0 ? 1.0 : abs(reach), 1) * own.w;
  gl_Position = own;
  tint = vec4(colour.rgb / 255.0, 1) * colour.a;
}`,
  `${FRAGMENT}
in vec4 tint;
in vec3 across;

void main() {
  pixel = tint * clamp((across.y - abs(across.x)) / across.z, 0.0, 1.0);
}`,
];
