package bind

import "regexp"

// All that is chosen by hand is in this file. The rest follows from the Go API.

const module = "github.com/scree3d/scree/"

// packages are bound whole, less what is omitted.
var packages = []string{"geom", "shape", "physics", "character", "vehicle", "destruct", "level", "stream", "js/internal/bulk"}

// bulk is the package that adds to the others' classes.
const bulk = "bulk"

// chosenGeometry is all that is bound of geom: the arithmetic whose bits a client must share with its server.
var chosenGeometry = regexp.MustCompile(`^geom\.(Quat(FromAxisAngle|FromRotationVector|Between)|Quat\.(Mul|Rotate|Inverse|Slerp|RotationVector)|Pose\.(Apply|ApplyInverse|Mul|Inverse|RelativeTo)|Vec3\.Angle)$`)

// omitted is what JavaScript has no use for, or what would make the download much larger.
var omitted = regexp.MustCompile(`^(` +
	`physics\.(World\.(Extend|Extensions|FindExtension)|RegisterExtension|Extension\w*|Encoder|Decoder|Hash|\w+Rows?)` +
	`|shape\.(Must|Solid)` +
	`|mesh\.Original` +
	`|stream\.(NewServer|Server\w*|Peer|View)` +
	`|destruct\.Surface\.(Update|Patches)` + // package bulk has these
	`|\w+\.(\w+\.)?(Read|Write)(File|FS)` +
	`)(\.|$)`)

// views point into their world. They are classes, so that only the fields that are read cross.
var views = regexp.MustCompile(`^physics\.Events$`)

// wholeRange names the uint64s that use all their bits, and so are bigints. The others count things.
var wholeRange = regexp.MustCompile(`(?i)hash|userdata|seed|tag$|digest|checksum`)

// A comment that speaks of these makes its handles' types nullable.
var (
	mentionsZero = regexp.MustCompile(`\bzero \[?(physics\.)?[A-Z]`)
	mentionsNil  = regexp.MustCompile(`\b[Nn]il\b`)
)

// defaulted names the types whose nil stands for their defaults.
var defaulted = regexp.MustCompile(`^\*.*(Options|Filter)$`)

// mayBeNil names, after their functions, the parameters that take nil though their own comments do not say so.
var mayBeNil = regexp.MustCompile(`^UnmarshalDelta base$`)
