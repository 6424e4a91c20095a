// Colours come in and go out as sRGB, and are lit as linear.
// Black stands for the colour of the page's text, and white for a geometry's own colours.

export const VERTEX_LAYOUT = { first: 0, sizes: [3, 3, 2], instanced: false };
export const INSTANCE_LAYOUT = { first: 4, sizes: [3, 4], instanced: true };
export const STROKE_LAYOUT = { first: 0, sizes: [3, 3, 1], instanced: true };

const INK = `
uniform vec3 ink;
vec3 inked(vec3 color) { return color == vec3(0) ? ink : color; }
`;

const PLACED = `${INK}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texCoord;
layout(location = 3) in vec4 vertexColor;
layout(location = 4) in vec3 place;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 color;
uniform mat4 toScreen;
vec3 painted() { return color.rgb == vec3(1) ? vertexColor.rgb : inked(color.rgb); }
vec3 turned(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }
`;

export const DEPTH = {
  vertex: `${PLACED}
void main() { gl_Position = toScreen * vec4(place + turned(position), 1); }`,
  fragment: "void main() {}",
};

const SURFACE_VERTEX = `${PLACED}
out vec3 point, facing;
out vec4 albedo;
out vec2 uv;
flat out float own;
void main() {
  own = float(color.rgb == vec3(1));
  uv = texCoord;
  point = place + turned(position);
  facing = turned(normal);
  albedo = vec4(pow(painted(), vec3(2.2)), mix(1.0, vertexColor.a, own));
  gl_Position = toScreen * vec4(point, 1);
}`;

// Two lights cast shadows: the sun, and the sky from straight above, whose wide blur darkens where things meet.
const LIT = `
in vec3 point, facing;
out vec4 pixel;
uniform vec3 eye, sun, bounce;
uniform mat4 toSun, toSky;
uniform sampler2DShadow sunMap, skyMap;
uniform vec2 sunBlur, skyBlur; // the radius in the map, and in the world

float tap(sampler2DShadow map, vec3 at, float x, float y, float radius) {
  return textureLod(map, at + vec3(x, y, 0) * radius, 0.0);
}

float reaches(sampler2DShadow map, mat4 toMap, vec2 blur, vec3 n) {
  vec3 at = (toMap * vec4(point + n * blur.y * 2.0, 1)).xyz;
  float outside = smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y)));
  at = min(at * 0.5 + 0.5, 1.0);
  float sum = tap(map, at, 0.0, 0.0, blur.x) + tap(map, at, 0.92, 0.38, blur.x) + tap(map, at, -0.38, 0.92, blur.x)
    + tap(map, at, -0.92, -0.38, blur.x) + tap(map, at, 0.38, -0.92, blur.x);
  return mix(sum / 5.0, 1.0, outside);
}

// A back face is turned round, but not one that only peeps out at a silhouette.
vec3 outwards() {
  vec3 n = normalize(facing);
  return gl_FrontFacing || dot(n, normalize(eye - point)) > -0.25 ? n : -n;
}
vec3 sRGB(vec3 linear) { return pow(linear, vec3(1.0 / 2.2)); }
`;

// Texture coordinates start at the bottom of an image. Tangents come from how they change across the screen.
const MAPS = `
uniform sampler2D colorMap, normalMap, metalMap, occlusionMap, emissiveMap;
uniform float hasColor, hasNormal, hasMetal, hasOcclusion, hasEmissive;

vec3 bumped(vec3 n, vec3 bump) {
  vec3 acrossX = cross(n, dFdx(point)), acrossY = cross(dFdy(point), n);
  vec2 x = dFdx(uv), y = dFdy(uv);
  float hand = sign(dot(acrossY, dFdx(point)));
  vec3 u = (acrossY * x.x + acrossX * y.x) * hand, v = (acrossY * x.y + acrossX * y.y) * hand;
  if (min(dot(u, u), dot(v, v)) < 1e-36) return n;
  return normalize(normalize(u) * bump.x + normalize(v) * bump.y + n * bump.z);
}

void applyMaps(inout vec4 base, inout vec3 n, inout vec2 finish, inout float open, inout vec3 glow) {
  vec2 at = vec2(uv.x, 1.0 - uv.y);
  if (hasColor > 0.0) base *= mix(vec4(1), pow(texture(colorMap, at), vec4(2.2, 2.2, 2.2, 1)), own);
  if (hasNormal > 0.0) n = bumped(n, texture(normalMap, at).xyz * 2.0 - 1.0);
  if (hasMetal > 0.0) {
    vec2 factors = texture(metalMap, at).bg;
    finish = vec2(finish.x * factors.x, 1.0 - (1.0 - finish.y) * factors.y);
  }
  if (hasOcclusion > 0.0) open *= mix(1.0, texture(occlusionMap, at).r, own);
  if (hasEmissive > 0.0) glow *= pow(texture(emissiveMap, at).rgb, vec3(2.2));
}
`;

/** @param {boolean} mapped whether it has textures */
export const surface = (mapped) => ({
  vertex: SURFACE_VERTEX,
  fragment: `${LIT}
in vec4 albedo;
in vec2 uv;
flat in float own;
uniform float opacity;
uniform vec2 ownFinish; // metallic, and gloss
uniform vec2 clearness; // the alpha below which there is a hole, and 1 if it blends
uniform vec3 emissive;
${mapped ? MAPS : ""}
vec3 sky(vec3 direction) { return mix(bounce, vec3(0.42, 0.46, 0.53), direction.y * 0.5 + 0.5); }

void main() {
  vec3 flatN = outwards(), n = flatN, view = normalize(eye - point), glow = emissive * own;
  vec4 base = albedo;
  vec2 finish = ownFinish;
  float open = mix(0.72, 1.0, reaches(skyMap, toSky, skyBlur, n));
  ${mapped ? "applyMaps(base, n, finish, open, glow);\n  if (base.a < clearness.x) discard;" : ""}
  finish = mix(vec2(0, 0.4), finish, own);
  float toward = max(dot(n, sun), 0.0), grazing = pow(1.0 - min(abs(dot(n, view)), 1.0), 3.0);
  float sunlit = reaches(sunMap, toSun, sunBlur, flatN) * smoothstep(0.0, 0.12, dot(flatN, sun));
  vec3 light = sky(n) * open + 0.13 * max(dot(n, view), 0.0) + vec3(0.74, 0.68, 0.58) * toward * sunlit;
  vec3 mirrored = reflect(-view, n);
  // Polished metal shows only what it mirrors. Rough metal scatters that much as paint does.
  light = mix(light, (1.2 * sky(mirrored) + 0.55 * smoothstep(-0.1, 0.5, mirrored.y)) * open, 0.8 * finish.x * finish.y);
  light *= 1.0 - 0.45 * grazing * min(base.r, min(base.g, base.b)); // What is white keeps its outline on a light page.
  float polish = max(finish.y * finish.y, 1.0 - opacity);
  float glint = pow(max(dot(n, normalize(sun + view)), 0.0), mix(12.0, 160.0, polish)) * sunlit * polish;
  vec3 color = base.rgb * light + mix(vec3(0.65), 1.5 * base.rgb, finish.x) * glint + 0.05 * grazing * open + glow;
  // What is see-through also mirrors a bright sky, which is what shows a ripple.
  color += (1.0 - opacity) * 0.5 * smoothstep(0.55, 0.0, mirrored.y) * max(n.y, 0.0);
  color /= pow(1.0 + pow(color, vec3(6)), vec3(1.0 / 6.0)); // Highlights roll off, and do not clip.
  pixel = vec4(sRGB(color), min(opacity + 0.45 * grazing + 0.5 * glint, 1.0) * mix(1.0, base.a, clearness.y));
}`,
});

export const GROUND = {
  vertex: SURFACE_VERTEX,
  fragment: `${LIT}
uniform vec3 ground, backdrop, grid, focus;
uniform float cell, horizon;

float lines(float spacing) {
  vec2 at = point.xz / spacing, perPixel = fwidth(at);
  vec2 cover = 1.0 - min(abs(fract(at - 0.5) - 0.5) / max(perPixel, 1e-9), 1.0);
  return max(cover.x, cover.y) * (1.0 - smoothstep(0.04, 0.3, max(perPixel.x, perPixel.y)));
}

void main() {
  vec3 n = outwards();
  float ruled = max(0.12 * lines(cell), 0.3 * lines(10.0 * cell)) * step(0.99, n.y);
  float sunlit = max(dot(n, sun), 0.0) / sun.y * reaches(sunMap, toSun, sunBlur, n);
  vec3 light = vec3(0.56, 0.58, 0.64) * mix(0.82, 1.0, reaches(skyMap, toSky, skyBlur, n)) + vec3(0.44, 0.42, 0.36) * sunlit;
  vec3 color = mix(ground, grid, ruled) * sRGB(light);
  color = mix(color, backdrop, smoothstep(0.15, 1.0, length((point.xz - focus.xz) / horizon)));
  // A little noise hides the bands of so slow a fade.
  pixel = vec4(color + (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 400.0, 1);
}`,
};

export const EDGES = {
  vertex: `${PLACED}
uniform float brightness;
out vec3 tint;
void main() {
  tint = painted() * brightness;
  gl_Position = toScreen * vec4(place + turned(position), 1);
}`,
  fragment: `
in vec3 tint;
out vec4 pixel;
uniform float opacity;
void main() { pixel = vec4(tint, opacity); }`,
};

// A stroke is a rectangle on the screen, from which the fragment shader cuts a round-ended line or an arrow.
export const STROKES = {
  vertex: `${INK}
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in float width;
layout(location = 3) in vec4 color;
uniform mat4 toScreen;
uniform vec3 eye;
uniform vec2 halfScreen;
uniform float pixelRatio;
out vec2 local;
flat out vec3 tint;
flat out float span, radius, head;

// Drawn a little nearer than it is, a stroke on a surface is not half buried.
vec4 lifted(vec3 p) { return toScreen * vec4(mix(p, eye, 0.006), 1); }

void main() {
  vec4 a = lifted(from), b = lifted(to);
  float aheadA = a.z + a.w, aheadB = b.z + b.w;
  if (aheadA < 0.0 && aheadB > 0.0) a = mix(a, b, aheadA / (aheadA - aheadB));
  if (aheadB < 0.0 && aheadA > 0.0) b = mix(b, a, aheadB / (aheadB - aheadA));
  vec2 start = a.xy / a.w * halfScreen, run = b.xy / b.w * halfScreen - start;
  tint = inked(color.rgb);
  span = length(run);
  radius = abs(width) * pixelRatio / 2.0;
  head = width < 0.0 ? min(10.0 * radius, span) : 0.0;
  float margin = max(radius, 0.4 * head) + 1.0;
  bool atEnd = (gl_VertexID & 1) == 1;
  local = vec2(atEnd ? span + margin : -margin, (gl_VertexID & 2) == 2 ? margin : -margin);
  vec2 along = span > 1e-3 ? run / span : vec2(1, 0);
  vec2 onScreen = start + along * local.x + vec2(-along.y, along.x) * local.y;
  gl_Position = vec4(onScreen / halfScreen, max(aheadA, aheadB) <= 0.0 ? 2.0 : atEnd ? b.z / b.w : a.z / a.w, 1);
}`,
  fragment: `
in vec2 local;
flat in vec3 tint;
flat in float span, radius, head;
out vec4 pixel;
uniform float opacity;
void main() {
  float outside = length(local - vec2(clamp(local.x, 0.0, span - head), 0)) - radius;
  if (head > 0.0) outside = min(outside, max(span - head - local.x, 0.93 * (abs(local.y) - 0.4 * (span - local.x))));
  pixel = vec4(tint, opacity * clamp(0.5 - outside, 0.0, 1.0));
}`,
};
