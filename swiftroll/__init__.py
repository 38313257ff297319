"""swiftroll"""
