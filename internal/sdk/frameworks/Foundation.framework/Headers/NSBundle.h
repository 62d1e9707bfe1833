// The folders that hold code and its resources.
#pragma once

#include <Foundation/NSArray.h>
#include <Foundation/NSDictionary.h>
#include <Foundation/NSError.h>

@interface NSBundle : NSObject
@property(class, readonly, strong) NSBundle *mainBundle;
@property(class, readonly, copy) NSArray<NSBundle *> *allBundles, *allFrameworks;
+ (NSBundle *)bundleForClass:(Class)aClass;
+ (NSBundle *)bundleWithIdentifier:(NSString *)identifier;
+ (instancetype)bundleWithPath:(NSString *)path;
- (instancetype)initWithPath:(NSString *)path;
@property(readonly, copy) NSString *bundlePath, *resourcePath, *executablePath, *privateFrameworksPath, *builtInPlugInsPath;
@property(readonly, copy) NSString *bundleIdentifier;
@property(readonly, copy) NSDictionary<NSString *, id> *infoDictionary, *localizedInfoDictionary;
- (id)objectForInfoDictionaryKey:(NSString *)key;
- (NSString *)pathForResource:(NSString *)name ofType:(NSString *)extension;
- (NSString *)pathForResource:(NSString *)name ofType:(NSString *)extension inDirectory:(NSString *)folder;
// No table is read: the result is the value, or else the key.
- (NSString *)localizedStringForKey:(NSString *)key value:(NSString *)value table:(NSString *)table;
- (Class)classNamed:(NSString *)name;
@property(readonly) Class principalClass;
- (BOOL)load;
- (BOOL)loadAndReturnError:(NSError **)error;
@end

#define NSLocalizedString(key, comment) [NSBundle.mainBundle localizedStringForKey:(key) value:@"" table:nil]
