package gen

// In WebAssembly, a list has variables for its start and its end. A kernel's own are in the dump.

func (s *simd128) openLists() {
	for _, list := range s.kernel.lists {
		s.print("local.get $.dump i32.const %d i32.add local.tee %s local.set %s", list.offset, s.variable(list.name, "i32"), s.end(list))
	}
	s.print("local.get $%s local.set %s", s.kernel.found.name, s.end(s.kernel.found))
}

func (s *simd128) end(list *parameter) string { return s.variable(list.name+".end", "i32") }

// usedBytes returns the instructions that get the length of a list in bytes.
func (s *simd128) usedBytes(list *parameter) string {
	return "local.get " + s.end(list) + " local.get $" + list.name + " i32.sub"
}

func (s *simd128) listNode(n *node) {
	if n.op == opAppend {
		// Every lane's number is written, and the end moves past those that count.
		bits := s.collect(n.args[0])
		for lane := range lanes {
			s.print("local.get %s %s i32.const %d i32.add i32.store offset=0", s.end(n.param), s.integer(n.field), lane)
			s.print("%s i32.const %d i32.shr_u i32.const 1 i32.and i32.const 2 i32.shl local.get %s i32.add local.set %[3]s", bits, lane, s.end(n.param))
		}
		return
	}
	s.closeHalves()
	switch p := n.param; {
	case n.op == opEach:
		turn := s.variable(n.target.turn.name, "i32")
		s.print("local.get $%s local.set %s loop local.get %s local.get %[2]s i32.gt_u if", p.name, turn, s.end(p))
		for _, b := range s.kernel.bounds(n.target) {
			s.print("%s i32.const %d i32.gt_u if i32.const -1 return end", s.usedBytes(b.list), b.most*floatBytes)
		}
		for i := range n.target.turn.room - 1 {
			s.print("local.get %s i32.const 0 i32.store offset=%d", s.end(p), i*floatBytes)
		}
	case n.op == opPass:
		turn := n.target.turn
		s.print("local.get $%s i32.const %d i32.add local.tee $%[1]s local.get %[3]s local.get %[3]s local.get $%[1]s i32.gt_u select local.set $%[1]s",
			turn.name, turn.room*floatBytes, s.end(n.target.begin.param))
	case n.op == opNext:
		s.print("i32.const 1 br_if 1 end end")
	case n.op == opPick && p.array != nil:
		s.print("local.get $%s i32.const %d i32.add local.get $%s i32.load8_u offset=%d i32.const %d i32.mul i32.add local.set %s",
			p.array.param.name, p.array.offset, p.number.param.name, p.number.offset, p.element.size, s.variable(p.name, "i32"))
	case n.op == opPick:
		s.pick(p)
	}
}

// In the twin, a list is a slice.

func (p *parameter) items() string {
	if p.kind == foundList {
		return p.name + "Items"
	}
	return p.name
}

func (t *twin) openLists() {
	for _, list := range t.kernel.lists {
		t.print("%s := make([]int32, 0, %d)", list.name, list.room)
	}
	t.print("%s := %s[:0]", t.kernel.found.items(), t.kernel.found.name)
}

func (t *twin) listNode(n *node) {
	if n.op == opAppend {
		t.print("%[1]s = kernel.AppendLanes(%[1]s, %s, %s)", n.param.items(), t.collect(n.args[0]), n.field.goName())
		return
	}
	t.closeLanes()
	switch p := n.param; {
	case n.op == opEach:
		t.print("for taken := 0; taken < len(%s); {", p.name)
		for _, b := range t.kernel.bounds(n.target) {
			t.print("if len(%s) > %d {\nreturn kernel.Overflow\n}", b.list.items(), b.most)
		}
		t.print("var %s [%d]int32\ntaken += copy(%[1]s[:], %[3]s[taken:])", n.target.turn.name, n.target.turn.room, p.name)
	case n.op == opNext:
		t.print("}")
	case n.op == opPick && p.array != nil:
		t.print("%s := &%s[%s]", p.name, p.array.goName(), p.number.goName())
	case n.op == opPick:
		t.print("%s := &%s[%s]", p.name, p.shelf.name, p.number.goName())
	}
}
