// Package stream keeps clients in step with a server's world over a network that loses and reorders packets.
// It makes and reads the packets; carrying them is up to you.
//
// A [Server] watches a world, and has a [Peer] for each client. A packet says how the bodies within that client's
// [View] differ from what it last acknowledged, so a lost one is never sent again, and a body at rest costs nothing.
// What must not be missed goes in a log that rides in the same packets until it has arrived: bodies and joints that come,
// change and go, the cuts of package destruct, and your own messages.
//
// A [Client] keeps a world of its own as a mirror of the server's, which it never steps. It predicts the bodies that
// the player controls in a second, small world, by playing again the inputs that the server has yet to answer.
// It shows those in the present, and all others a little in the past, between two states that it has.
//
// Server and clients must run the same version of this module. Nothing here is safe for concurrent use, except that
// different peers may make their packets at once.
package stream
