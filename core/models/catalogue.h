#pragma once

#include <string_view>
#include <vector>

#include "core/api/family.h"

namespace lexiscope {

/// Every kind of model, in the order in which they are offered.
const std::vector<Family>& allFamilies();

/// Returns the families that can be trained, as opposed to imported.
std::vector<const Family*> trainableFamilies();

/// Returns null for an unknown name.
const Family* findFamily(std::string_view name);

/// Throws UsageError, listing the choices, for an unknown name.
const Family& familyNamed(std::string_view name);

}  // namespace lexiscope
