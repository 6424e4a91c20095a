// Draws the world with three.js: one mesh for each body, made from its shape.

import { Motion, Pose, Vehicle } from "@scree3d/scree";
import * as THREE from "three";
import { muzzleHeight } from "./rules.js";

/** @import { Body, StreamDrawn, Vec3 } from "@scree3d/scree" */

const paint = (/** @type {THREE.ColorRepresentation} */ color) => new THREE.MeshLambertMaterial({ color });
/** By a body's user data, in the order of colors in game.go. */
const players = [undefined, ...["#e5484d", "#3e82f7", "#30a46c", "#f5d90a", "#9d5bd2", "#f76b15"].map(paint)];
/** @type {Record<string, THREE.Material>} by name; a fragment's starts with its parent's */
const things = { ground: paint("#7fa060"), fence: paint("#77808a"), ramp: paint("#9aa3ab"), pillar: paint("#c2704e"), floor: paint("#d9d2c3"), crate: paint("#c9a05e"), car: paint("#eeeeee") };
const rubber = paint("#222222");

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector("canvas") ?? undefined, antialias: true });
renderer.shadowMap.enabled = true;
const camera = new THREE.PerspectiveCamera(65, 1, 0.2, 300);
const sun = new THREE.DirectionalLight("white", 2.2);
sun.position.set(25, 50, 35);
sun.castShadow = true;
sun.shadow.normalBias = 0.1;
sun.shadow.mapSize.set(1024, 1024);
sun.shadow.camera = new THREE.OrthographicCamera(-40, 40, 40, -40, 1, 130);
const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight("#dcecff", "#6b6455", 1.3));
scene.background = new THREE.Color("#9cc3e6");

function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

/** @type {Map<Body, THREE.Mesh>} */
const fixed = new Map();
/** @type {Map<Body, THREE.Mesh>} */
let moving = new Map();

/** @param {THREE.Object3D} object @param {import("@scree3d/scree").Pose} pose */
function place(object, { position, rotation }) {
  object.position.copy(position);
  object.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
}

/** @param {Body} body */
function build(body) {
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(body.shape().corners(0.01), 3));
  geometry.computeVertexNormals();
  const mesh = new THREE.Mesh(geometry, things[body.name().split("/")[0]]);
  for (const { radius = 0, width } of Vehicle.of(body)?.options().wheels ?? []) {
    mesh.add(new THREE.Mesh(new THREE.CylinderGeometry(radius, radius, width, 10).rotateZ(Math.PI / 2), rubber));
  }
  mesh.traverse((part) => (part.castShadow = part.receiveShadow = true));
  place(mesh, body.pose());
  scene.add(mesh);
  return mesh;
}

/** @param {THREE.Mesh | undefined} mesh */
function discard(mesh) {
  mesh?.removeFromParent().traverse((part) => part instanceof THREE.Mesh && part.geometry.dispose());
}

/** Follows the bodies that have come, changed and gone. @param {Body[]} fresh @param {Body[]} gone */
export function rebuild(fresh, gone) {
  for (const body of [...fresh, ...gone]) {
    for (const meshes of [fixed, moving]) {
      discard(meshes.get(body));
      meshes.delete(body);
    }
  }
  for (const body of fresh) if (body.motion() === Motion.Static) fixed.set(body, build(body));
}

/** @param {StreamDrawn[]} bodies @param {Body | undefined} avatar @param {Vec3} aim */
export function draw(bodies, avatar, aim) {
  const unused = moving;
  moving = new Map();
  for (const { body, pose } of bodies) {
    const mesh = unused.get(body) ?? build(body);
    unused.delete(body);
    moving.set(body, mesh);
    place(mesh, pose);
    mesh.material = players[Number(body.userData())] ?? things[body.name().split("/")[0]];
    mesh.children.forEach((wheel, i) => place(wheel, Pose.relativeTo(/** @type {Vehicle} */ (Vehicle.of(body)).wheel(i).pose, body.pose())));
  }
  unused.forEach(discard);

  const followed = avatar && moving.get(avatar);
  if (followed) {
    const muzzle = followed.position.clone().setY(followed.position.y + muzzleHeight);
    camera.position.copy(muzzle).addScaledVector(new THREE.Vector3().copy(aim), followed.children.length ? -8 : -5);
    camera.position.y = Math.max(camera.position.y + 1.2, 0.4);
    camera.lookAt(muzzle.addScaledVector(new THREE.Vector3().copy(aim), 20));
  }
  renderer.render(scene, camera);
}
