#pragma once

#include "core/api/translator.h"
#include "core/queries/common/query.h"

namespace lexiscope {

struct Translations {
    static Signature signature();
    explicit Translations(QueryContext& context);
    Report report(QueryContext& context) const;

    std::vector<Translator::Translation> results;
};

Setting beamOption();

}  // namespace lexiscope
