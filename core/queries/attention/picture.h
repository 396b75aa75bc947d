#pragma once

#include "core/formats/picture_file.h"
#include "core/queries/attention/patch_attention.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// A picture with noise added, and then removed by attention between its patches.
struct PictureQuery {
    static Signature signature();
    explicit PictureQuery(QueryContext& context);
    Report report(QueryContext& context) const;

    OpenedPicture opened;
    Settings settings;
    PatchAttention attention;
    std::vector<PatchAttention::Cleaned> results;  ///< Local attention, then global if asked for.
};

}  // namespace lexiscope
