package wasm

import (
	"regexp"
	"strings"
)

// unused names what Go links into every program, and only a tool, a GODEBUG setting or the printing of a date would run.
var unused = regexp.MustCompile(`^(` + strings.Join([]string{
	// The execution tracer, less the tests of whether it is on.
	`runtime\.trace(Advance|ReadCPU|StopReadCPU|CPUFlush|SyncBatch|Stack|BufFlush|Register\w+|(Event)?Writer|Locker\.([A-Z]\w*|eventWriter|emitUnblockStatus))`,
	`runtime\.__(trace(Map|RegionAlloc|StackTable|StringTable|TypeTable|Buf|AdvancerState)|profBuf)_`,
	`runtime\.(dumpStacksRec|dumpTypesRec|fpunwindExpand|initMetrics)`,
	`runtime\.(schedtrace|printScavTrace|checkFinalizersAndCleanups|dumpScanStats|gcDumpObject|tracebackHexdump|__hexdumper_)`,
	`internal_bisect\.(New|printStack|Hash|__Matcher_\.stack)`,
	`time\.(Time\.(appendFormat\w*|GoString|String)|nextStdChunk|tz\w+|quote|appendInt|appendNano)`,
}, "|") + `)(\.|$)`)

// dropUnused leaves a trap in place of each such function.
func (m *module) dropUnused() {
	for _, f := range m.functions {
		if unused.MatchString(f.name) {
			f.locals, f.code = nil, []instruction{bare(opUnreachable)}
		}
	}
}
