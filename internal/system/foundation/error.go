package foundation

import "fmt"

const (
	errorDomain   = 8
	errorCode     = 16
	errorUserInfo = 24
	errorSize     = 40

	descriptionKey   = "NSLocalizedDescription"
	failureReasonKey = "NSLocalizedFailureReason"
	recoveryKey      = "NSLocalizedRecoverySuggestion"
)

func errorMethods() []Method {
	code := func(c Call) int64 { return int64(c.Mem.U64(c.self() + errorCode)) }
	domain, userInfo := field(errorDomain), field(errorUserInfo)
	info := func(c Call, key string) ID { return c.lookUp(userInfo(c), c.String(key)) }
	return []Method{
		factory("+errorWithDomain:code:userInfo:", "@q@", "initWithDomain:code:userInfo:"),
		Def("-initWithDomain:code:userInfo:", "@@q@", func(c Call) ID {
			c.writeWords(c.self()+errorDomain, []ID{c.copyOf(c.Ptr(2)), c.Ptr(3), c.copyOf(c.Ptr(4))})
			return c.self()
		}),
		Def("-domain", "@", domain),
		Def("-code", "q", field(errorCode)),
		Def("-userInfo", "@", func(c Call) ID {
			if userInfo(c) == 0 {
				return c.Dictionary()
			}
			return userInfo(c)
		}),
		Def("-localizedFailureReason", "@", func(c Call) ID { return info(c, failureReasonKey) }),
		Def("-localizedRecoverySuggestion", "@", func(c Call) ID { return info(c, recoveryKey) }),
		Def("-localizedDescription", "@", func(c Call) ID {
			const failed = "The operation couldn’t be completed. "
			if description := info(c, descriptionKey); description != 0 {
				return description
			} else if reason := info(c, failureReasonKey); reason != 0 {
				return c.String(failed + c.Text(reason))
			}
			return c.String(fmt.Sprintf("%s(%s error %d.)", failed, c.Text(domain(c)), code(c)))
		}),
		Def("-description", "@", func(c Call) ID {
			summary := info(c, descriptionKey)
			if summary == 0 {
				summary = info(c, failureReasonKey)
			}
			text := fmt.Sprintf(`Error Domain=%s Code=%d "%s"`, c.Describe(domain(c)), code(c), c.Describe(summary))
			if entries := c.Entries(userInfo(c)); len(entries) > 0 {
				pairs := mapped(entries, func(e Entry) string { return c.Describe(e.Key) + "=" + c.Describe(e.Value) })
				text += " UserInfo={" + c.join(pairs, ", ") + "}"
			}
			return c.String(text)
		}),
		Def("-isEqual:", "B@", func(c Call) bool {
			other := c.Ptr(2)
			same := func(property string) bool { return c.equal(c.Send(c.self(), property), c.Send(other, property)) }
			return c.inherits(other, c.cls.error) && int64(c.Send(other, "code")) == code(c) && same("domain") && same("userInfo")
		}),
		Def("-hash", "Q", func(c Call) ID { return c.Send(domain(c), "hash") ^ ID(code(c)) }),
		releasing(errorDomain, errorUserInfo),
	}
}
