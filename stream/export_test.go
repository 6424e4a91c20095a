package stream

// These let a test get what it likes past the checksums.

const ChecksumSize = checksumSize

func SealWelcome(data []byte) []byte            { return seal(data, 0, 0) }
func (c *Client) SealPacket(data []byte) []byte { return seal(data, 0, c.key) }
func (p *Peer) SealReply(data []byte) []byte    { return seal(data, 0, ^p.key) }
