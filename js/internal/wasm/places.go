package wasm

import "strings"

// A return address is a function's number above these bits, and a place in it below. The runtime
// looks a place up to find the size of the frame there, and the one before it to find the pointers.
const (
	placeBits = 16
	placeMask = 1<<placeBits - 1
)

// places numbers the return addresses of one function afresh. Go gives a number to each line. Here
// each call that can be resumed has one, and the others share one wherever their frames are alike.
type places struct {
	// kept is true if the numbers stay as they are.
	kept bool
	// recovery is where the function goes on after a panic, or zero.
	recovery int
	// resumed and left give the new number for each old one.
	resumed, left map[int]int
	// frame and pointers are the new tables.
	frame, pointers []int64
}

// returnAddress reports whether an instruction is one, and whether its call can be resumed.
func (m *module) returnAddress(f *function, at int) (found, resumed bool) {
	before, code := f.code[:at], f.code[at:]
	if code[0].n>>placeBits != f.address {
		return false, false
	}
	if starts(code, some(opI64Const), some(opCall)) {
		return strings.HasPrefix(m.functions[code[1].n].name, lastPrefix), false
	}
	if !ends(before, pushReturn[:5]...) || !starts(code, pushReturn[5:]...) {
		return false, false
	}
	for i, in := range code {
		if in.op == opCall || in.op == opCallIndirect {
			return true, starts(code[i+1:], unwindIfZero...)
		}
	}
	return false, false
}

func (m *module) placesIn(f *function, record []byte, frame, pointers []int64, keep bool) *places {
	p := &places{kept: keep, recovery: int(order.Uint32(record[recoveryField:])), resumed: map[int]int{}, left: map[int]int{0: 0}}
	at := func(values []int64, place int) int64 {
		if place >= len(values) {
			return -1
		}
		return values[place]
	}
	p.frame = []int64{at(frame, 0)}
	number := func(place int) int {
		if keep {
			return place
		}
		p.frame, p.pointers = append(p.frame, at(frame, place)), append(p.pointers, at(pointers, place-1))
		return len(p.frame) - 1
	}
	var others []int
	for i, in := range f.code {
		found, resumed := m.returnAddress(f, i)
		if place := int(in.n & placeMask); found && place > 0 && resumed {
			p.resumed[place] = number(place)
		} else if found && place > 0 {
			others = append(others, place)
		}
	}
	if p.recovery > 0 {
		// Until the panic ends, the runtime takes the frame to be at the next place.
		p.resumed[p.recovery] = number(p.recovery)
		number(p.recovery + 1)
	}
	shared := map[[2]int64]int{}
	for _, place := range others {
		alike := [2]int64{at(frame, place), at(pointers, place-1)}
		if shared[alike] == 0 {
			shared[alike] = number(place)
		}
		p.left[place] = shared[alike]
	}
	if pointers == nil {
		p.pointers = nil
	}
	return p
}

// renumber changes the function's return addresses, and returns its new tables. Each address becomes
// a variable plus a small number, so that calls look alike from function to function and compress.
func (p *places) renumber(m *module, f *function, record []byte) (frame, pointers []int64) {
	var code []instruction
	for i, in := range f.code {
		found, resumed := m.returnAddress(f, i)
		if !found {
			code = append(code, in)
			continue
		}
		numbers := p.left
		if resumed {
			numbers = p.resumed
		}
		if code = append(code, with(opLocalGet, baseLocal)); in.n&placeMask > 0 {
			code = append(code, with(opI64Const, numbers[int(in.n&placeMask)]), bare(opI64Add))
		}
	}
	f.code = append([]instruction{with(opI64Const, f.address<<placeBits), with(opLocalSet, baseLocal)}, code...)
	order.PutUint32(record[recoveryField:], uint32(p.resumed[p.recovery]))
	return p.frame, p.pointers
}
