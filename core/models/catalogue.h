#pragma once

#include <string_view>
#include <vector>

#include "core/api/family.h"

namespace lexiscope {

/// Every kind of model, in the order in which they are offered.
const std::vector<Family>& allFamilies();

/// Those that can be trained here.
std::vector<const Family*> trainableFamilies();

/// Null for a name this version does not know.
const Family* findFamily(std::string_view name);

/// Throws UsageError, naming those there are, for an unknown name.
const Family& familyNamed(std::string_view name);

}  // namespace lexiscope
