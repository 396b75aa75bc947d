#pragma once

#include <string>

#include "core/base/files.h"

namespace lexiscope {

/// A commit of a model on the Hugging Face Hub.
struct HubVersion {
    std::string repository;
    std::string commit;
};

/// The paths of one model in the cache that Hugging Face's own tools use.
class HubCache {
public:
    /// `repository` is "OWNER/NAME".
    explicit HubCache(const std::string& repository);

    /// The file that records which commit a branch or tag last pointed to.
    Path reference(const std::string& revision) const { return folder_ / "refs" / revision; }
    /// The folder with a commit's files, which are links to blobs.
    Path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }
    Path blob(const std::string& tag) const { return folder_ / "blobs" / tag; }

    /// The file that a process locks while it downloads the blob.
    Path lock(const std::string& tag) const {
        return folder_.parent_path() / ".locks" / folder_.filename() / (tag + ".lock");
    }
    /// An empty file at this path records that the commit does not contain `file`.
    Path absence(const std::string& commit, const std::string& file) const {
        return folder_ / ".no_exist" / commit / file;
    }

private:
    Path folder_;
};

/// Returns HF_TOKEN, or else the access token that `hf auth login` saved, or else an empty string.
std::string hubToken();
/// Returns the name of the environment variable that forbids requests to the Hub, or an empty string.
std::string offlineVariable();

}  // namespace lexiscope
