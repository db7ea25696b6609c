/** The three programs that the graphics card runs, in GLSL: for cubes, their glow, and meshes. */

import { ROW } from "./cells.ts";

/** The same perspective as `Projection.onScreen`, and each cell's place and colour. */
const VERTEX = `#version 300 es
uniform mat3 axes;
uniform vec3 eye;
uniform vec2 origin, size;
uniform float focal, near, ratio;
uniform highp sampler2D places, colours;

// What lies outside the view is dropped before it costs anything.
const vec4 NOWHERE = vec4(2, 2, 2, 1);

vec4 project(vec3 point) {
  vec3 seen = (point - eye) * axes;
  float depth = -seen.z;
  vec2 clip = 2.0 * (origin * depth + seen.xy * focal) / size - depth;
  return vec4(clip.x, -clip.y, depth - 2.0 * near, depth);
}

ivec2 texel(int cell) {
  return ivec2(cell % ${ROW}, cell / ${ROW});
}
`;
const FRAGMENT = `#version 300 es
precision mediump float;
out vec4 pixel;
`;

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
  vec3 colour = texelFetch(colours, texel(cell), 0).rgb;
  onFace = CORNERS[gl_VertexID % 6];
  vec3 corner = face == 0 ? vec3(1, onFace) : face == 1 ? vec3(onFace.x, 1, onFace.y) : vec3(onFace, 1);
  vec3 towardsEye = 2.0 * step(place.xyz, eye) - 1.0;
  gl_Position = project(place.xyz + corner * towardsEye * place.w / 2.0);
  // The light comes from above. A cube's front keeps the colour that the legend gives.
  bool isTop = face == 1 && towardsEye.y < 0.0;
  lit = face == 2 ? colour : isTop ? 1.12 * colour + vec3(0.05, 0.06, 0.09) : 0.6 * colour + vec3(0, 0.01, 0.03);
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
  gl_Position = colour.a > 0.2 ? project(place.xyz) : NOWHERE;
  gl_PointSize = (2.0 + 2.0 * place.w) * 1.6 * ratio * focal / gl_Position.w;
  light = 0.2 * colour.a * colour.rgb * min(2.0, place.w);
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

void main() {
  vec4 own = project(point), other = project(otherEnd);
  vec2 along = (other.xy * own.w - own.xy * other.w) * size;
  if (offset != 0.0) own.xy += normalize(vec2(-along.y, along.x)) * 2.0 * offset * own.w / size;
  gl_Position = own;
  tint = vec4(colour.rgb / 255.0, 1) * colour.a;
}`,
  `${FRAGMENT}
in vec4 tint;

void main() {
  pixel = tint;
}`,
];
