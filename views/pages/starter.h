#pragma once

#include "views/pages/background_action.h"

namespace lexiscope {

/// The analogy with which a newcomer starts.
constexpr const char* exampleAnalogy = "king − man + woman";

/// The two quickest ways to have vectors: train them with one button, or import them.
class Starter : public QWidget {
public:
    explicit Starter(Session& session);

    static RunRequest firstRequest();
};

/// Asks for a file of vectors and how much of it to read, imports it and opens it.
void importVectors(Session& session, BackgroundAction& action, const QString& file = {});

}  // namespace lexiscope
