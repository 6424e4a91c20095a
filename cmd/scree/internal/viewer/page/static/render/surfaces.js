import { Program } from "./gl.js";
import { surface } from "./shaders.js";

/** @import { Patch } from "../protocol.js" */
/** @import { GL } from "./gl.js" */
/** @import { Uniforms } from "./renderer.js" */
/** @import { Textures } from "./textures.js" */

const SAMPLERS = ["sunMap", "skyMap", "colorMap", "normalMap", "metalMap", "occlusionMap", "emissiveMap"];

/** The two programs that light a surface. That for textures is slower, and is compiled only when it is needed. */
export class Surfaces {
  #gl;
  #textures;
  /** @type {Map<boolean, Program>} by whether it has textures */
  #programs = new Map();
  /** @type {Uniforms} */
  #light = {};
  /** @type {Set<Program>} those that have been given it */
  #lit = new Set();

  /**
   * @param {GL} gl
   * @param {Textures} textures
   */
  constructor(gl, textures) {
    this.#gl = gl;
    this.#textures = textures;
  }

  /** @param {Uniforms} uniforms those that hold for a whole picture */
  light(uniforms) {
    this.#light = uniforms;
    this.#lit.clear();
  }

  /**
   * Makes ready to draw a patch.
   * @param {Patch} patch
   * @param {number} opacity
   */
  use({ metallic, gloss, emissive, cutoff, blend, maps }, opacity) {
    const mapped = maps.some(Boolean);
    const program = this.#programs.get(mapped) ?? this.#compile(mapped);
    if (!this.#lit.has(program)) program.use(this.#light);
    this.#lit.add(program);
    program.use({ opacity, emissive, ownFinish: [metallic, gloss], clearness: [cutoff, Number(blend)] });
    if (mapped) {
      const [hasColor, hasNormal, hasMetal, hasOcclusion, hasEmissive] = this.#textures.bind(maps);
      program.use({ hasColor, hasNormal, hasMetal, hasOcclusion, hasEmissive });
      // Without the map that says where it glows, it would glow all over.
      if (maps[4] && !hasEmissive) program.use({ emissive: [0, 0, 0] });
    }
    return true;
  }

  /** @param {boolean} mapped */
  #compile(mapped) {
    const program = new Program(this.#gl, surface(mapped));
    program.assignUnits(SAMPLERS);
    this.#programs.set(mapped, program);
    return program;
  }
}
