package stream

// Limits on what is sent. Anything larger is refused before it is read.
const (
	// MaxPacket is the most bytes in a server's packet, and MaxReply the most in a client's.
	MaxPacket = 1 << 18
	MaxReply  = 1200
	// MaxInput is the most bytes in one input.
	MaxInput = 255
	// MaxBacklog is the most bytes of the log that a client may have yet to acknowledge, and so the most in one
	// message or shape.
	MaxBacklog = 1 << 24
)

const (
	// version is that of the welcome, and stands for all the formats of this package.
	version = 2
	// leastPacket leaves room for the header, some of the log and a character.
	leastPacket = 400
	// mostInFlight is how many of its last packets a server can take an acknowledgement for.
	mostInFlight = 128
	// mostInputs is how many inputs wait at either end.
	mostInputs = 128
	// logWindow is how far past the first missing byte of the log a packet may reach.
	logWindow = 1 << 20
	// shapesKept is how many of the last shapes sent can be referred to by number.
	shapesKept = 256
	// mostWheels is the limit of package vehicle, and mostExtras holds such a vehicle's state.
	mostWheels = 64
	mostExtras = 512
)
