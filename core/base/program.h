#pragma once

namespace lexiscope {

/// Makes the process behave alike on every system. Each main() calls it right after it has made Qt's application
/// object.
void prepareProgram();

}  // namespace lexiscope
