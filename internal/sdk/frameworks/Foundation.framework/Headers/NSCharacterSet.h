// Sets of characters, for searching and trimming.
#pragma once

#include <Foundation/NSString.h>

@interface NSCharacterSet : NSObject <NSCopying>
@property(class, readonly, copy) NSCharacterSet *whitespaceCharacterSet, *whitespaceAndNewlineCharacterSet, *newlineCharacterSet;
@property(class, readonly, copy) NSCharacterSet *decimalDigitCharacterSet, *alphanumericCharacterSet, *punctuationCharacterSet;
@property(class, readonly, copy) NSCharacterSet *letterCharacterSet, *lowercaseLetterCharacterSet, *uppercaseLetterCharacterSet;
+ (NSCharacterSet *)characterSetWithCharactersInString:(NSString *)characters;
@property(readonly, copy) NSCharacterSet *invertedSet;
- (BOOL)characterIsMember:(unichar)character;
@end
