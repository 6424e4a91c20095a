package form

import (
	"encoding/hex"
	"runtime"
	"sync"
	"weak"

	"golang.org/x/crypto/blake2b"
)

// Digest names a form by its content: the BLAKE2b-128 of its stored form, in which
// the forms that it is built on stand as their own digests.
type Digest [16]byte

// String returns the digest in hexadecimal.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// digests maps a weak.Pointer[Form] to its Digest. A field would not do, since forms are
// copied whole while other goroutines use them.
var digests sync.Map

// Digest returns the form's name, which is the same on every machine. Only the first call reads the form.
func (f *Form) Digest() Digest {
	if known, ok := digests.Load(weak.Make(f)); ok {
		return known.(Digest)
	}
	c := formCodec{digesting: true}
	c.form(f)
	// The standard library's hashes would bring its whole cryptographic module into the browser package.
	hash, _ := blake2b.New(len(Digest{}), nil) // It refuses only a bad size or key.
	hash.Write(c.data)
	digest := Digest(hash.Sum(nil))
	f.rememberDigest(digest)
	return digest
}

func (f *Form) rememberDigest(digest Digest) {
	key := weak.Make(f)
	if _, known := digests.LoadOrStore(key, digest); !known {
		runtime.AddCleanup(f, func(key weak.Pointer[Form]) { digests.Delete(key) }, key)
	}
}

// Library finds forms by their digests. The zero value is empty, and so is nil, to which
// nothing can be added. Goroutines may share one.
type Library struct {
	lock  sync.RWMutex
	forms map[Digest]*Form
	under *Library
}

// LibraryOver returns an empty library that also finds what another does.
func LibraryOver(under *Library) *Library { return &Library{under: under} }

// Add makes a form findable, and all that it is built on.
func (l *Library) Add(f *Form) {
	digest := f.Digest()
	if l.Find(digest) != nil {
		return
	}
	f.eachPart(l.Add)
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.forms == nil {
		l.forms = map[Digest]*Form{}
	}
	l.forms[digest] = f
}

// Find returns the form with a digest, or nil.
func (l *Library) Find(digest Digest) *Form {
	if l == nil {
		return nil
	}
	l.lock.RLock()
	defer l.lock.RUnlock()
	if f := l.forms[digest]; f != nil {
		return f
	}
	return l.under.Find(digest)
}

// eachPart visits the forms that f is directly built on.
func (f *Form) eachPart(visit func(*Form)) {
	if of := f.instance().of; of != nil {
		visit(of)
	}
	for _, term := range f.Terms {
		visit(term)
	}
	if f.Parts != nil {
		for _, child := range f.Parts.Children {
			visit(child.Form)
		}
	}
}
