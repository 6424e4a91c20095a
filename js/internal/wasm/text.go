package wasm

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mnemonics are the instructions that the kernel generator prints.
var mnemonics = map[string]opcode{
	"loop": opLoop, "if": opIf, "end": opEnd, "br_if": opBrIf, "select": opSelect, "return": opReturn,
	"local.get": opLocalGet, "local.set": opLocalSet, "local.tee": opLocalTee,
	"i32.const": opI32Const, "i32.load": opI32Load, "i32.store": opI32Store, "i32.gt_s": 0x4a, "i32.ge_s": 0x4e, "i32.gt_u": 0x4b, "i32.load8_u": 0x2d,
	"i32.add": opI32Add, "i32.sub": opI32Sub, "i32.mul": 0x6c, "i32.and": 0x71, "i32.or": 0x72, "i32.xor": 0x73, "i32.shl": 0x74, "i32.shr_u": 0x76,
	"v128.load": opVectorLoad, "v128.load32_splat": opVectorSplat, "v128.store": opVectorStore, "v128.const": opVectorConst, "i8x16.shuffle": opVectorShuffle,
	"f32x4.eq": 0xfd41, "f32x4.lt": 0xfd43, "f32x4.gt": 0xfd44, "f32x4.le": 0xfd45, "f32x4.ge": 0xfd46,
	"v128.not": 0xfd4d, "v128.and": 0xfd4e, "v128.andnot": 0xfd4f, "v128.or": 0xfd50, "v128.bitselect": 0xfd52, "i32x4.bitmask": 0xfda4,
	"f32x4.abs": 0xfde0, "f32x4.neg": 0xfde1, "f32x4.sqrt": 0xfde3, "f32x4.add": 0xfde4, "f32x4.sub": 0xfde5, "f32x4.mul": 0xfde6,
	"f32x4.div": 0xfde7, "f32x4.pmin": 0xfdea, "f32x4.pmax": 0xfdeb,
}

var (
	kernelText  = regexp.MustCompile(`(?s)\(func \(export "([^"]+)"\)(.*?)\n\)`)
	declaration = regexp.MustCompile(`\((param|local|result) (?:(\S+) )?(\w+)\)`)
	valueTypes  = map[string]byte{"i32": i32, "v128": v128}
)

// kernelsIn returns the text of each function of a generated .wat file, by its name.
func kernelsIn(files []string) map[string]string {
	kernels := map[string]string{}
	for _, file := range files {
		for _, match := range kernelText.FindAllStringSubmatch(strings.ReplaceAll(file, "\r", ""), -1) {
			kernels[match[1]] = match[2]
		}
	}
	return kernels
}

// shareVariables numbers the passing variables, on from the others, and returns how many numbers they take. Those that are never
// live together share one, and one that is read only at once needs none. Like formulas then have like bytes, which compress.
func shareVariables(tokens []string, passing map[string]bool, numbers map[string]int) (kept []string, count int) {
	uses := map[string]int{}
	for _, token := range tokens {
		uses[token]++
	}
	first := len(numbers)
	var holders []string
	for i := 0; i < len(tokens); i++ {
		name := tokens[i]
		if !passing[name] {
			kept = append(kept, name)
			continue
		}
		if _, numbered := numbers[name]; !numbered {
			teed := tokens[i-1] == "local.tee"
			if teed && uses[name] == 1 {
				kept = kept[:len(kept)-1]
				continue
			}
			if !teed && uses[name] == 2 && i+2 < len(tokens) && tokens[i+1] == "local.get" && tokens[i+2] == name {
				kept, i = kept[:len(kept)-1], i+2
				continue
			}
			free := slices.IndexFunc(holders, func(holder string) bool { return uses[holder] == 0 })
			if free < 0 {
				free, holders = len(holders), append(holders, "")
			}
			holders[free], numbers[name] = name, first+free
		}
		kept = append(kept, name)
		uses[name]--
	}
	return kept, len(holders)
}

// assemble gives an imported function the body that text states, with no folded expressions.
func (f *function) assemble(text string) {
	var s signature
	variables, passing := map[string]int{}, map[string]bool{}
	for _, match := range declaration.FindAllStringSubmatch(text, -1) {
		kind := valueTypes[match[3]]
		switch match[1] {
		case "result":
			s.results += string(kind)
			continue
		case "param":
			s.parameters += string(kind)
		default:
			// Only a vector that has a second half, and that half, last from one turn of a loop to the next.
			if kind == v128 && !strings.Contains(text, "(local "+strings.TrimSuffix(match[2], ".other")+".other ") {
				passing[match[2]] = true
				continue
			}
			f.locals = append(f.locals, kind)
		}
		variables[match[2]] = len(variables)
	}
	if s != f.signature {
		fail("the kernel %s is not the one that Go calls", f.name)
	}

	tokens, shared := shareVariables(strings.Fields(declaration.ReplaceAllString(text, "")), passing, variables)
	f.locals = append(f.locals, slices.Repeat([]byte{v128}, shared)...)

	var w writer
	w.locals(f.locals)
	next := func() (token string) {
		if len(tokens) > 0 {
			token, tokens = tokens[0], tokens[1:]
		}
		return token
	}
	number := func() int64 {
		n, err := strconv.ParseInt(strings.TrimPrefix(next(), "offset="), 0, 64)
		if err != nil {
			fail("the kernel %s: %w", f.name, err)
		}
		return n
	}
	for len(tokens) > 0 {
		name := next()
		switch op, known := mnemonics[name]; {
		case !known:
			fail("the kernel %s has the unknown instruction %s", f.name, name)
		case op >= opLocalGet && op <= opLocalTee:
			variable, declared := variables[next()]
			if !declared {
				fail("the kernel %s has an undeclared variable", f.name)
			}
			w.instruction(with(op, variable))
		case op == opBrIf || op == opI32Const || op.loads() || op.stores():
			w.instruction(with(op, number()))
		case op == opVectorConst:
			w.opcode(op)
			next()
			for range 4 {
				w = binary.LittleEndian.AppendUint32(w, uint32(number()))
			}
		case op == opVectorShuffle:
			w.opcode(op)
			for range 16 {
				w.bytes(byte(number()))
			}
		default:
			w.instruction(bare(op))
		}
	}
	w.instruction(bare(opEnd))
	f.from, f.assembled = "", w
}
