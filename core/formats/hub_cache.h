#pragma once

#include <string>

#include "core/base/files.h"

namespace lexiscope {

/// A commit of a model on the Hugging Face Hub.
struct HubVersion {
    std::string repository;
    std::string commit;
};

/// Where one model lies in the cache that Hugging Face's own tools use.
class HubCache {
public:
    /// `repository` is "OWNER/NAME".
    explicit HubCache(const std::string& repository);

    /// Holds the commit that a branch or tag last stood for.
    Path reference(const std::string& revision) const { return folder_ / "refs" / revision; }
    /// The files of a commit, as links to blobs.
    Path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }
    Path blob(const std::string& tag) const { return folder_ / "blobs" / tag; }

    /// Whoever downloads that blob holds this lock.
    Path lock(const std::string& tag) const {
        return folder_.parent_path() / ".locks" / folder_.filename() / (tag + ".lock");
    }
    /// An empty file here says that the commit has no such file.
    Path absence(const std::string& commit, const std::string& file) const {
        return folder_ / ".no_exist" / commit / file;
    }

private:
    Path folder_;
};

/// HF_TOKEN, or else the one that `hf auth login` has saved. Empty if there is neither.
std::string hubToken();
/// The variable that forbids requests to the hub, if one does.
std::string offlineVariable();

}  // namespace lexiscope
